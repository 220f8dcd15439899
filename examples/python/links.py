"""A whole tabscope pack. docs/other-languages.md says how to build and load it."""
import json

import wit_world
from componentize_py_types import Err
from wit_world.imports import browser, types

SCHEMA = {"type": "object", "properties": {"target": {"type": "string", "description": "Tab id."}}}
TOOL = {"name": "links_count", "description": "Count a page's links.", "class": "read", "schema": SCHEMA}
COUNT = {"method": "Runtime.evaluate", "params": {"expression": "document.links.length"}, "world": "isolated"}


class WitWorld(wit_world.WitWorld):
    def describe(self) -> str:
        return json.dumps({"name": "links", "version": "0.1.0", "needs": ["page_observe", "page_script"], "tools": [TOOL]})

    def call(self, tool: str, arguments: str) -> list[types.Block]:
        tab, _ = browser.attach(json.dumps({"target": json.loads(arguments).get("target")}))
        [answer] = tab.send(json.dumps({"commands": [COUNT]}))
        if isinstance(answer, Err):
            raise answer
        count = json.loads(answer.value)["result"]["value"]
        return [types.Block("text/plain", f"Links on this page: {count}".encode())]
