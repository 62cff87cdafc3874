"""What a workspace's administrator requires or forbids."""

from sketchdesk.core.cases.case import Policy
from sketchdesk.core.serialisation import from_json, to_json
from sketchdesk.store.folder import Store


def read_policy(store: Store) -> Policy:
    return from_json(Policy, store.db.setting("policy") or "{}")


def write_policy(store: Store, policy: Policy) -> None:
    with store.db.write():
        store.db.set("policy", to_json(policy))
        store.audit.add("set policy", policy.in_words())
