"""A script's `faker`. Maestro's is Java's Datafaker, whose common providers are answered here by Faker."""

import re
import string
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from replay.base.text import quoted
from replay.playback.handlers.scripts.engine import ScriptFailed
from replay.scenario.problems import fold

if TYPE_CHECKING:
    from faker import Faker

_LONGEST = 10_000
_EXPRESSION = re.compile(r"#\{(?:(\w+)\.)?(\w+)([^{}]*)\}")
# Those that take no argument, by provider: Datafaker's method, and Faker's where it has another name.
_PLAIN = {
    "name": "firstName lastName name prefix suffix title=job username=user_name "
    "femaleFirstName=first_name_female maleFirstName=first_name_male",
    "internet": "emailAddress=safe_email safeEmailAddress=safe_email username=user_name domainName domainWord url slug "
    "uuid=uuid4 ipV4Address=ipv4 ipV6Address=ipv6 macAddress",
    "credentials": "username=user_name",
    "address": "city cityName=city country countryCode state stateAbbr streetName streetAddress secondaryAddress "
    "buildingNumber zipCode=zipcode postcode fullAddress=address timeZone=timezone latitude longitude",
    "country": "name=country countryCode2=country_code currencyCode",
    "phoneNumber": "phoneNumber cellPhone=basic_phone_number",
    "company": "name=company suffix=company_suffix catchPhrase bs url profession=job",
    "job": "title=job position=job",
    "color": "name=safe_color_name hex=hex_color",
    "finance": "creditCard=credit_card_number iban bic=swift",
    "business": "creditCardNumber creditCardExpiry=credit_card_expire securityCode=credit_card_security_code",
    "idNumber": "valid=ssn ssnValid=ssn",
    "lorem": "word",
}
_NAMES = {
    fold(f"{provider}.{entry.partition('=')[0]}"): re.sub("[A-Z]", r"_\g<0>", entry.rpartition("=")[2]).lower()
    for provider, entries in _PLAIN.items()
    for entry in entries.split()
}


def fake_value(fake: "Faker", provider: str, method: str, arguments: Sequence[Any]) -> object:
    """The value of `faker.provider().method(arguments)`, or of `faker.method(arguments)` with no provider."""
    key, call = fold(f"{provider}.{method}"), f"faker.{f'{provider}().' * bool(provider)}{method}"
    if key in _NAMES and not arguments:
        return str(getattr(fake, _NAMES[key])())
    make = next((make for name, make in _makers(fake).items() if fold(name) == key), None)
    if make is None:
        raise ScriptFailed(f"{call} is not among the test data that scripts have here")
    try:
        return make(*arguments)
    except (TypeError, ValueError):
        raise ScriptFailed(f"{call} does not take {quoted(', '.join(map(str, arguments)))} here") from None


def _makers(fake: "Faker") -> dict[str, Callable[..., object]]:
    def characters(kinds: str, least: Any, most: Any = None) -> str:
        return "".join(fake.random.choices(kinds, k=fake.random.randint(_count(least), _count(most or least))))

    def expanded(found: re.Match[str]) -> str:
        return str(fake_value(fake, found[1] or "", found[2], re.findall("'([^']*)'", found[3])))

    plain = string.ascii_lowercase + string.digits
    return {
        ".expression": lambda text: _EXPRESSION.sub(expanded, text),
        ".numerify": lambda text: re.sub("#", lambda _: characters(string.digits, 1), text),
        ".letterify": lambda text: fake.lexify(text, string.ascii_lowercase),
        ".bothify": lambda text: re.sub("#", lambda _: characters(string.digits, 1), fake.lexify(text, plain[:26])),
        "name.fullName": lambda: f"{fake.first_name()} {fake.last_name()}",
        "internet.password": lambda least=8, most=16: characters(plain, least, most),
        "credentials.password": lambda least=8, most=16: characters(plain, least, most),
        "number.digit": lambda: characters(string.digits, 1),
        "number.digits": lambda count: characters(string.digits, count),
        "number.randomDigit": fake.random_digit,
        "number.randomDigitNotZero": fake.random_digit_not_null,
        "number.randomNumber": lambda digits=9: fake.random_number(min(_count(digits), 15), fix_len=True),
        "number.numberBetween": lambda low, high: fake.random.randrange(int(low), max(int(high), int(low) + 1)),
        "random.nextInt": lambda first, last=None: (
            fake.random.randrange(int(first)) if last is None else fake.random.randint(int(first), int(last))
        ),
        "random.hex": lambda count=8: characters("0123456789ABCDEF", count),
        "bool.bool": fake.boolean,
        "options.option": lambda first, *others: fake.random.choice([first, *others]),
        "text.text": lambda least=20, most=None: characters(string.ascii_lowercase, least, most),
        "lorem.characters": lambda least=255, most=None: characters(plain, least, most),
        "lorem.words": lambda count=3: fake.words(_count(count)),
        "lorem.sentence": lambda words=6: fake.sentence(_count(words), variable_nb_words=False),
        "lorem.paragraph": lambda sentences=3: fake.paragraph(_count(sentences)),
    }


def _count(value: Any) -> int:
    if not 0 <= int(value) <= _LONGEST:
        raise ValueError(value)
    return int(value)
