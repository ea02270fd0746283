"""Test data for `call` steps. A real suite would ask its back end here."""


def new_buyer(city: str) -> dict[str, str]:
    return {"name": f"Buyer from {city}"}
