"""Serves the `fit` of the file that it is given, over the exchange that docs/python.md describes.

It needs only the standard library. The other modules here have a prefix, since they share a namespace with the user's.
"""
import faulthandler
import gc
import os
import pickle
import platform
import sys
import traceback
import zlib
from collections import OrderedDict

# PYTHONSAFEPATH keeps this folder off the path.
if getattr(sys.flags, "safe_path", False):
    sys.path.insert(0, os.path.dirname(__file__))

from performative_encoding import Exchange
from performative_modules import Instance, OwnCode
from performative_seeds import Seeds

# Nobody says when a run is over, so the least recently used ones are dropped.
MOST_RUNS = 32
MOST_ESTIMATORS_A_RUN = 4


class Mistake(Exception):
    """An error whose message says it all."""


class Recent(OrderedDict):
    """A cache of the most recently used items."""

    def __init__(self, size):
        super().__init__()
        self.size = size

    def fetch(self, key, make):
        if key not in self:
            self[key] = make()
        self.move_to_end(key)
        if len(self) > self.size:
            self.popitem(last=False)
        return self[key]


class Run:
    def __init__(self, code):
        self.instance = Instance(code)
        self.rounds = 0
        self.estimators = Recent(MOST_ESTIMATORS_A_RUN)


class Server:
    def __init__(self, path):
        self.code = OwnCode(path)
        self.seeds = Seeds(self.code)
        self.runs = Recent(MOST_RUNS)

    def load(self, _request):
        self.seeds.set(0)
        if not callable(getattr(Instance(self.code).module, "fit", None)):
            raise Mistake("it defines no function fit(samples, previous).")
        packages = self.code.import_ahead()
        versions = [(name, getattr(sys.modules.get(name), "__version__", None)) for name in packages]
        software = [("Python", platform.python_version())] + [pair for pair in versions if pair[1]]
        # The packages' objects are here to stay, and every full collection would visit them all.
        gc.collect()
        gc.freeze()
        return {
            "files": list(self.code.sources),
            "software": ", ".join(f"{name} {version}" for name, version in software),
            "columns": True,
        }, b""

    def enter(self, request):
        def begin():
            # Not the seed itself, or what the file draws as it loads would come again in its first fit.
            self.seeds.set(request["seed"] + 2**31)
            return Run(self.code)

        run = self.runs.fetch(request["run"], begin)
        run.instance.activate()
        return run

    def fit(self, request):
        run = self.enter(request)
        run.rounds += 1
        if run.rounds != request["round"]:
            raise Mistake(
                f"this run's variables are lost, because its process ended or more than {MOST_RUNS} platforms "
                "were learning at once."
            )
        previous = pickle.loads(request.block("estimator")) if "estimator" in request else request["previous"]
        self.seeds.set(request["seed"])
        model = run.instance.module.fit(request.items_of("samples"), previous)
        if callable(getattr(model, "predict", None)):
            return {"estimator": type(model).__name__}, pickled(model)
        return {"model": model}, b""

    def predict(self, request):
        run = self.enter(request)
        if request["round"] not in run.estimators and "estimator" not in request:
            return {"missing": True}, b""
        estimator = run.estimators.fetch(request["round"], lambda: pickle.loads(request.block("estimator")))
        rows = request.items_of("rows")
        # An answer depends on the estimator and the rows alone, not on what was asked before or on which thread.
        self.seeds.set(zlib.crc32(request.fingerprint("rows"), request["seed"]))
        predictions = getattr(estimator, request["method"])(rows)
        if not hasattr(predictions, "__len__") or isinstance(predictions, (str, dict)):
            raise Mistake(f"{request['method']} must return a list, with a prediction for each row.")
        return {"predictions": predictions}, b""

    def explain(self, error):
        """The error on one line, and then its traceback without our own frames."""
        if isinstance(error, Mistake):
            return str(error)
        report = traceback.TracebackException.from_exception(error)
        ours = (os.path.dirname(__file__) + os.sep, "<frozen importlib")
        frames = [frame for frame in report.stack if not frame.filename.startswith(ours)]
        report.stack[:] = frames if any(frame.filename in self.code.sources for frame in frames) else []
        text = f"{type(error).__name__}: {error}"
        if isinstance(error, ModuleNotFoundError):
            text += f". Install it for {sys.executable}, or set PERFORMATIVE_PYTHON to an interpreter that has it."
        if report.stack or isinstance(error, SyntaxError):
            text += "\n" + "".join(report.format()).rstrip()
        # A sweep's table must not depend on where a worker keeps the file.
        return text.replace(f'File "{self.code.folder}{os.sep}', 'File "')


def pickled(estimator):
    try:
        return pickle.dumps(estimator, pickle.HIGHEST_PROTOCOL)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        for name in ("cloudpickle", "joblib.externals.cloudpickle"):
            try:
                return __import__(name, fromlist=["dumps"]).dumps(estimator)
            except ImportError:
                continue
        raise Mistake(
            f"its estimator cannot be pickled ({error}). "
            "Define its class and functions at the top level of the file, or install cloudpickle."
        ) from None


def main():
    exchange = Exchange()
    faulthandler.enable()
    # This process ends by being killed. joblib's tracker then tidies up after it, and need not say so.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    server = Server(sys.argv.pop())
    for request in exchange:
        try:
            exchange.reply(*getattr(server, request["do"])(request))
        except BaseException as error:  # sys.exit() in a fit is an error like any other.
            exchange.reply({"error": server.explain(error)})


if __name__ == "__main__":
    main()
