"""The rule in plain Python, on one list from `explain(places=True)`. It is the tests' oracle."""

import math


def plain_rule(one, budget):
    """One list's vacancies in their new order."""
    jobs = list(one.itertuples())

    def cost(job):
        distance = job.score_drop + 0.05 * (job.old_rank - 1)
        shortfall = max(math.log(job.target / job.pay), 0)
        excess = max(math.log(job.pay / job.ceiling), 0) + (0.1 if job.pay < jobs[0].pay else 0)
        return distance + job.pull * shortfall + job.push * excess

    waiting = [job for job in jobs if not job.held]
    for place, chosen in enumerate(jobs, 1):
        if not chosen.held:
            limit = waiting[0].score_drop + budget
            near = [job for job in waiting if job.score_drop <= limit and job.old_rank < place + 10]
            chosen = min(near, key=cost) if place <= 10 else waiting[0]
            waiting.remove(chosen)
        yield chosen.vacancy_id
