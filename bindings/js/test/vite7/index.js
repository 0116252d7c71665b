export * from "vite";
