"""Domains of interest."""

from typing import Any

from semum.app.base import Base
from semum.knowledge.domains import all_domains
from semum.profiles.distribution import Distribution, distribution


class Domains(Base):
    def domains(self, user: str, limit: int = 0, **options: Any) -> Distribution:
        """The top domains of the person's direct interests, by their weight in the profile."""
        with self._planned(user, options, limit) as plan:
            return distribution(plan, user, limit)

    def domain_labels(self) -> dict[str, str]:
        """The label of every domain, by the name that options and settings take."""
        with self.store.read() as snapshot:
            return {domain.name: domain.label for domain in all_domains(snapshot)}
