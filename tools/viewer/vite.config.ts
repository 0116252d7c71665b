import { defineConfig } from "vite";

export default defineConfig({
  base: "./", // The site works from any folder of any server.
  worker: { format: "es" },
  build: { chunkSizeWarningLimit: 1500 }, // The engine is inside the code.
  server: { host: "127.0.0.1" },
  preview: { host: "127.0.0.1" },
});
