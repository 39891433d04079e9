"""Makes the usual sources of randomness follow the run's seed."""
import random
import sys


class Seeds:
    def __init__(self, code):
        self.entropy = random.Random(0)
        original = random.Random.seed

        def seed(generator, a=None, version=2):
            # Only for the user's own `Random()`. The standard library makes one for the names of temporary files.
            caller = sys._getframe(1)
            if a is None and any(frame and frame.f_code.co_filename in code.sources for frame in (caller, caller.f_back)):
                a = self.entropy.getrandbits(64)
            original(generator, a, version)

        random.Random.seed = seed
        try:
            # Now, since a package that is imported after seeding would start from the system's entropy.
            import numpy.random.bit_generator
        except ImportError:
            return
        # Where `default_rng()` gets its entropy.
        numpy.random.bit_generator.randbits = self.entropy.getrandbits

    def set(self, seed):
        self.entropy.seed(f"entropy {seed}")
        random.seed(self.entropy.getrandbits(64))
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed(seed)
        if "torch" in sys.modules:
            sys.modules["torch"].manual_seed(seed)
