"""Gives each run its own copy of the user's modules, while installed packages are imported only once."""
import ast
import functools
import glob
import importlib.machinery
import importlib.util
import os
import sys

STANDARD_LIBRARY = os.path.dirname(os.__file__)


@functools.lru_cache(maxsize=None)
def holds_packages(folder):
    is_named_so = folder == STANDARD_LIBRARY or folder.endswith(("site-packages", "dist-packages"))
    return is_named_so or bool(glob.glob(os.path.join(glob.escape(folder), "*.dist-info")))


class Loader(importlib.machinery.SourceFileLoader):
    """Python's own loader, through which a package also finds its data files, but with the code as first read."""

    def __init__(self, code, name, path):
        super().__init__(name, path)
        self.code = code

    def get_code(self, _name):
        return self.code.code_of(self.path)


class OwnCode:
    """The learner's file and the user's modules that it imports. Each is read once, so a later edit changes no run."""

    def __init__(self, path):
        self.path = path
        self.folder, file = os.path.split(path)
        stem = os.path.splitext(file)[0]
        # Under its own name, processes that it starts can import it.
        self.name = stem if stem.isidentifier() and stem not in sys.modules else "__learner__"
        self.sources = {}
        self.compiled = {}
        self.names = {self.name}
        self.active = None
        self.search_path = [self.folder, *sys.path[1:]]
        sys.meta_path.insert(sys.meta_path.index(importlib.machinery.PathFinder), self)

    def is_own(self, path):
        folders = [folder for folder in sys.path if folder != self.folder and holds_packages(folder)]
        return not path.startswith(tuple(folder + os.sep for folder in folders))

    def find_spec(self, name, path=None, target=None):
        spec = importlib.machinery.PathFinder.find_spec(name, path, target)
        if spec is None:
            return None
        if isinstance(spec.loader, importlib.machinery.SourceFileLoader) and self.is_own(spec.origin):
            spec.loader = Loader(self, name, spec.origin)
            self.names.add(name)
        elif spec.origin is None and all(map(self.is_own, spec.submodule_search_locations)):
            self.names.add(name)  # A folder without __init__.py.
        return spec

    def code_of(self, path):
        if path not in self.compiled:
            with open(path, "rb") as file:
                self.sources[path] = file.read()
            self.compiled[path] = compile(self.sources[path], path, "exec", dont_inherit=True)
        return self.compiled[path]

    def import_ahead(self):
        """Does the imports that wait inside functions, so that their files are hashed and their generators seeded.

        Returns the names of the packages that the user's code imports.
        """
        done, packages = set(), set()
        while self.names - done:
            name = min(self.names - done)
            done.add(name)
            module = sys.modules.get(name)
            tree = ast.parse(self.sources.get(getattr(module, "__file__", None), ""))
            for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
                for statement in imports_in(function):
                    try:
                        exec(compile(ast.Module([statement], []), module.__file__, "exec"), dict(vars(module)))
                    except (Exception, SystemExit):
                        continue  # It may never be reached. If it is, it fails there.
            for statement in imports_in(tree):
                named = [alias.name for alias in statement.names] if isinstance(statement, ast.Import) else [statement.module]
                packages.update(one.partition(".")[0] for one in named if one)
        standard = getattr(sys, "stdlib_module_names", ())
        return sorted(name for name in packages - self.names if name not in standard)


def imports_in(tree):
    return [node for node in ast.walk(tree) if isinstance(node, (ast.Import, ast.ImportFrom))]


class Instance:
    """The user's modules as one run sees them."""

    def __init__(self, code):
        self.code = code
        self.modules = {}
        self.search_path = list(code.search_path)
        self.activate()
        loader = Loader(code, code.name, code.path)
        spec = importlib.util.spec_from_file_location(code.name, code.path, loader=loader)
        self.module = sys.modules[code.name] = importlib.util.module_from_spec(spec)
        loader.exec_module(self.module)

    def activate(self):
        """Puts them in sys.modules, where imports and pickle look."""
        code = self.code
        if code.active is self:
            return
        displaced = {name: sys.modules.pop(name) for name in code.names if name in sys.modules}
        if code.active:
            code.active.modules = displaced
        sys.modules.update(self.modules)
        sys.path = self.search_path
        code.active = self
