"""Requests and replies: a line of JSON, and bytes that follow it. ../encoding.ts is the other side."""
import gc
import json
import math
import os
import sys


class Request(dict):
    attached = memoryview(b"")

    def block(self, name):
        return self.bytes_at(self[name])

    def bytes_at(self, span):
        offset, length = span
        return self.attached[offset : offset + length]

    def items_of(self, name):
        """The list that came as columns."""
        # Making thousands of lists would set off collections, which could find nothing.
        was_enabled = gc.isenabled()
        gc.disable()
        try:
            return self.expand(self[name])
        finally:
            if was_enabled:
                gc.enable()

    def expand(self, column):
        if "values" in column:
            return column["values"]
        if "fields" in column:
            (name, first), *others = column["fields"].items()
            items = [{name: value} for value in self.expand(first)]
            for name, other in others:
                for item, value in zip(items, self.expand(other)):
                    item[name] = value
            return items
        return self.bytes_at(column["span"]).cast({"int32": "i", "float64": "d"}[column["type"]], column["shape"]).tolist()

    def fingerprint(self, name):
        """Bytes that stand for a list, which must be the first thing attached."""
        end = self["estimator"][0] if "estimator" in self else len(self.attached)
        return json.dumps(self[name]).encode() + self.attached[:end]


class Exchange:
    """Takes standard input and output for itself. Whatever else is printed, even from C, goes to standard error."""

    def __init__(self):
        self.input = os.fdopen(os.dup(0), "rb")
        self.output = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr

    def __iter__(self):
        for line in self.input:
            request = Request(json.loads(line, object_hook=untagged))
            request.attached = memoryview(self.input.read(request["bytes"]))
            yield request

    def reply(self, message, attached=b""):
        try:
            text = json.dumps(message, allow_nan=False, default=as_data)
        except (ValueError, TypeError):
            text = json.dumps(tagged(message))
        self.output.write(f"@reply {len(attached)} {text}\n".encode())
        self.output.write(attached)
        self.output.flush()


def untagged(fields):
    return float(fields["$number"]) if "$number" in fields else fields


def as_data(value):
    """Arrays and scalars of NumPy, pandas and PyTorch."""
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(
        f"a {type(value).__name__} is not plain data. "
        "Return numbers, text, lists, dicts and arrays, or else an estimator with `predict`."
    )


def tagged(value):
    """The slow way, for numbers that JSON lacks and for keys that are NumPy's."""
    if isinstance(value, float) and not math.isfinite(value):
        return {"$number": json.dumps(value)}
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, dict):
        return {as_data(key) if hasattr(key, "tolist") else key: tagged(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [tagged(item) for item in value]
    return tagged(as_data(value))
