import { defineConfig } from "vite";

export default defineConfig({
  oxc: { jsx: { runtime: "automatic" } },
  build: {
    chunkSizeWarningLimit: 1500,
    reportCompressedSize: false,
    // Libraries mark themselves for rendering on a server, which this app does not do.
    rolldownOptions: {
      onLog: (level, log, show) => log.code === "MODULE_LEVEL_DIRECTIVE" || show(level, log),
    },
  },
  logLevel: "warn",
});
