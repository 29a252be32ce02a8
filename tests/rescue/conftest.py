from tests.hooks.conftest import no_deadline, shop

__all__ = ["no_deadline", "shop"]
