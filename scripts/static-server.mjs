// Serves one folder on this machine alone: static-server.mjs FOLDER PORT [SUB_PATH]
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};

const [folder = "dist", port = "8080", subPath = "/"] = process.argv.slice(2);

createServer(async (request, response) => {
  const path = (request.url ?? "/").split("?")[0];
  // The site has no folders, so nothing but a file's own name is ever looked up.
  const name = path === subPath ? "index.html" : basename(path);
  const inside = path === subPath || path === subPath + name;
  const content = inside ? await readFile(join(folder, name)).catch(() => null) : null;
  response.writeHead(content ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" });
  response.end(content ?? "Not found");
}).listen(Number(port), "127.0.0.1", () => console.log(`Open http://localhost:${port}${subPath}`));
