"""Runs an agent's CLI against a scripted model, in a network namespace that has only loopback.

    unshare --map-root-user --net python stand_in.py SCRIPT LOG COMMAND...

SCRIPT is a JSON list of steps: a tool call `{"name", "input"}`, or a text that ends the turn.
Each request that the model gets is a line of LOG.
"""

import json
import socket
import struct
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PORT = 8917
_SET_FLAGS, _UP = 0x8914, 1


def anthropic(step, call_id):
    if isinstance(step, str):
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}
    else:
        block = {"type": "tool_use", "id": call_id, "name": step["name"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step["input"])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{call_id}", "role": "assistant", "model": "stand-in", "usage": usage}
    stop = {"stop_reason": "end_turn" if isinstance(step, str) else "tool_use"}
    return [
        {"type": "message_start", "message": {**message, "type": "message", "content": []}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def responses(step, call_id):
    if isinstance(step, str):
        content = [{"type": "output_text", "text": step}]
        item = {"type": "message", "role": "assistant", "content": content}
    elif isinstance(step["input"], str):
        item = {"type": "custom_tool_call", "call_id": call_id, **step}
    else:
        item = {"type": "function_call", "call_id": call_id, **step}
        item["arguments"] = json.dumps(item.pop("input"))
    return [
        {"type": "response.created", "response": {"id": call_id}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": call_id}},
    ]


def completions(step, call_id):
    if isinstance(step, str):
        delta, finish = {"content": step}, "stop"
    else:
        function = {"name": step["name"], "arguments": json.dumps(step["input"])}
        call = {"index": 0, "id": call_id, "type": "function", "function": function}
        delta, finish = {"tool_calls": [call]}, "tool_calls"
    choice = {"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": finish}
    return [{"id": call_id, "object": "chat.completion.chunk", "choices": [choice]}]


def gemini(step, call_id):
    if isinstance(step, str):
        part = {"text": step}
    else:
        part = {"functionCall": {"name": step["name"], "args": step["input"]}}
    return [
        {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
    ]


_WIRES = {
    "/messages": anthropic,
    "/responses": responses,
    "/completions": completions,
    ":streamGenerateContent": gemini,
}


def model(steps, log):
    numbered = enumerate(steps)

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            path = self.path.partition("?")[0]
            wire = next((wire for ending, wire in _WIRES.items() if path.endswith(ending)), None)
            if wire is None:
                return self.send_error(404)
            number, step = len(steps), "Done."
            # A request without tools is the client's own, for a title or the like.
            if request.get("tools"):
                number, step = next(numbered, (number, step))
                print(json.dumps(request), file=log, flush=True)
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in wire(step, f"call_{number}"):
                name = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
            return None

        def log_message(self, *arguments):
            pass

    return ThreadingHTTPServer(("127.0.0.1", PORT), Model)


def main(script, log_file, *command):
    import fcntl

    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("this runs only in a network namespace of its own")
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SET_FLAGS, struct.pack("16sH22x", b"lo", _UP))
    with open(log_file, "w") as log:
        server = model(json.loads(Path(script).read_text()), log)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        return subprocess.run(command, stdin=subprocess.DEVNULL, timeout=400).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
