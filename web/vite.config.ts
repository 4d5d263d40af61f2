import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let the page work under any path prefix.
  base: "./",
  build: {
    outDir: "../src/ocula/server/static",
    emptyOutDir: true,
    // The server's content security policy allows nothing inline.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    // vtk.js and Plotly are large, and each is fetched only when it is first needed.
    chunkSizeWarningLimit: 2000,
    reportCompressedSize: false,
    license: { fileName: "licenses.md" },
  },
});
