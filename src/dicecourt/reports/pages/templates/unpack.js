"use strict";
// A site's replay holds its game deflated, at a tenth of the size. The page's own script starts once it is unpacked.
(async (src) => {
  const holder = document.getElementById("game");
  const bytes = Uint8Array.from(atob(JSON.parse(holder.textContent)), (each) => each.charCodeAt(0));
  holder.textContent = await new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).text();
  document.body.append(Object.assign(document.createElement("script"), { src }));
})(document.currentScript.dataset.then);
