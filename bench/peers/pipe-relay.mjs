// The floor: passes bytes on without looking at them.
import { request } from "node:http";
import { serve } from "./serve.mjs";

serve((incoming, response) => {
  const upstream = request(`${process.env.MODEL_URL}/chat/completions`, { method: "POST" }, (reply) => {
    reply.pipe(response.writeHead(200, { "content-type": "text/event-stream" }));
  });
  incoming.pipe(upstream);
});
