import { ImageOff, type LucideIcon } from "lucide-preact";
import { useState } from "preact/hooks";

/** A small picture, or an icon where there is none. The words beside it say what it is. */
export function Thumbnail({
  src,
  icon: Icon = ImageOff,
}: {
  src?: string | null;
  icon?: LucideIcon;
}) {
  const [broken, setBroken] = useState<string>();
  return (
    <span class="thumbnail">
      {src && src !== broken ? (
        <img src={src} alt="" loading="lazy" draggable={false} onError={() => setBroken(src)} />
      ) : (
        <Icon />
      )}
    </span>
  );
}
