from tests.register.conftest import clones, either_store, repository_id, shop, team

__all__ = ["clones", "either_store", "repository_id", "shop", "team"]
