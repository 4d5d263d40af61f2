import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { useBench } from "../study/bench";
import { Tabs } from "../ui/Tabs";
import { Composer } from "./Composer";
import { Conversation } from "./Conversation";
import { Explore } from "./Explore";
import { Trace } from "./Trace";
import "./conversation.css";
import "./trace.css";

export function Talk() {
  const { talkTab, wantsObjective, study } = useBench();
  const canExplore = !!study.scene;
  const current = talkTab.value === "explore" && !canExplore ? "conversation" : talkTab.value;

  const tabs = [
    { key: "conversation", label: "Conversation" },
    { key: "reasoning", label: "Reasoning" },
    { key: "explore", label: "Explore", count: study.scene?.findings.length },
  ];
  return (
    <aside class="talk" aria-label="Conversation">
      <Tabs
        label="Conversation"
        tabs={canExplore ? tabs : tabs.slice(0, 2)}
        current={current}
        onChoose={(key) => {
          talkTab.value = key;
          wantsObjective.value = key === "explore";
        }}
      >
        {current === "explore" ? (
          <Explore />
        ) : (
          <Following key={current}>
            {current === "reasoning" ? <Trace /> : <Conversation />}
          </Following>
        )}
      </Tabs>
      <Composer isExploring={canExplore && wantsObjective.value} />
    </aside>
  );
}

/** Keeps the newest in sight, unless the reader has scrolled up since their last request. */
function Following({ children }: { children: ComponentChildren }) {
  const box = useRef<HTMLDivElement>(null);
  const isAtEnd = useRef(true);
  const newest = useBench().session.works.value.at(-1)?.job.id;
  const follow = () => isAtEnd.current && box.current?.scrollTo({ top: box.current.scrollHeight });

  useEffect(() => {
    const observer = new ResizeObserver(follow);
    for (const one of [box.current, box.current?.firstElementChild]) if (one) observer.observe(one);
    return () => observer.disconnect();
  }, []);
  useEffect(() => {
    isAtEnd.current ||= !!newest;
    follow();
  }, [newest]);

  const top = useRef(0);
  return (
    <div
      ref={box}
      class="scroller"
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
        const isNearEnd = scrollHeight - scrollTop - clientHeight < 24;
        isAtEnd.current = isNearEnd || (isAtEnd.current && scrollTop >= top.current);
        top.current = scrollTop;
      }}
      // What the reader unfolds should stay where it is.
      onClickCapture={() => {
        isAtEnd.current = false;
      }}
    >
      <div>{children}</div>
    </div>
  );
}
