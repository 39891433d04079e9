import numpy as np


def watch_time(viewers, features, signal, influence, noise, until):
    rng = np.random.default_rng(1)
    x = rng.standard_normal((viewers, features))

    def simulate():
        model = np.eye(features)[1]
        for _ in range(until):
            watched = signal * x[:, 0] + influence * (x @ model) + noise * rng.standard_normal(viewers)
            model = np.linalg.solve(x.T @ x, x.T @ watched)
        return model[0], viewers * until

    return simulate


def election(voters, lean, pull, until):
    """No events: the forecast is constant between polls, so only a voter's last waking matters."""
    rng = np.random.default_rng(1)
    leans = rng.normal(lean, 1, voters)
    for_a = rng.random(voters) < 0.5

    def simulate():
        forecast, events = 0.5, 0
        for _ in range(until):
            wakings = rng.poisson(1, voters)
            awake = wakings > 0
            for_a[awake] = rng.random(awake.sum()) < 1 / (1 + np.exp(-leans[awake] - pull * (forecast - 0.5)))
            forecast, events = for_a.mean(), events + wakings.sum()
        return forecast, events

    return simulate
