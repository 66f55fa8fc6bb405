"""A scripted model on 127.0.0.1, and the client that talks to it. Both run where there is no other network.

Standard input has the client's `command`, the `script` of tool calls, and the name of Kenning's `ask` tool. The model
repeats the call `waiting` until the server is there, and asks for the rest of any answer that has one. After the last
call it only says that it is done. Standard output gets each request that offered tools, and what the client printed.
"""

import json
import re
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

PORT = 8642
"""Any is free in a new network namespace."""


def anthropic(number, call):
    block = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": "Done."}
    if call:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": call["name"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call["arguments"])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "stand-in", "content": []}
    return [
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def openai(number, call):
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
    if call and isinstance(call["arguments"], str):
        item = {
            "type": "custom_tool_call",
            "call_id": f"call_{number}",
            "name": call["name"],
            "input": call["arguments"],
        }
    elif call:
        item = call | {"type": "function_call", "call_id": f"call_{number}", "arguments": json.dumps(call["arguments"])}
    return [
        {"type": "response.created", "response": {"id": f"resp_{number}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{number}"}},
    ]


def gemini(number, call):
    part = {"functionCall": {"name": call["name"], "args": call["arguments"]}} if call else {"text": "Done."}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


PROTOCOLS = {r"/messages(\?|$)": anthropic, r"/responses$": openai, r":streamGenerateContent": gemini}


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        text = self.rfile.read(int(self.headers["Content-Length"])).decode()
        protocol = next((each for path, each in PROTOCOLS.items() if re.search(path, self.path)), None)
        if not protocol:
            self.send_error(404)
            return
        request, call = json.loads(text), None
        if request.get("tools"):
            self.server.requests.append(request)
            call = self.next_call(text)
            with open("../said", "a") as said:
                print(call["name"] if call else "done", file=said)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in protocol(len(self.server.requests), call):
            kind = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{kind}data: {json.dumps(event)}\n\n".encode())

    def next_call(self, text):
        given = self.server.given
        if given["waiting"] and "Start here for a bug" not in text:
            return given["waiting"]
        for rest in {*re.findall(r"the command `(rest \d+)`", text)} - self.server.followed:
            self.server.followed.add(rest)
            return given["ask"] | {"arguments": {"command": rest}}
        return given["script"].pop(0) if given["script"] else None

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    given = json.load(sys.stdin)
    server = ThreadingHTTPServer(("127.0.0.1", PORT), Model)
    server.given, server.requests, server.followed = given, [], set()
    Thread(target=server.serve_forever, daemon=True).start()
    with open("../printed", "w+") as printed:  # A pipe would be held open by what the client leaves running.
        command = ["timeout", "--kill-after=5", "150", "sh", "-c", given["command"]]
        subprocess.run(command, stdin=subprocess.DEVNULL, stdout=printed, stderr=printed)
        printed.seek(0)
        json.dump({"requests": server.requests, "printed": printed.read()}, sys.stdout)
