"""The names of units and currencies in any language, from the Unicode CLDR through Babel."""

import re
from decimal import Decimal
from functools import cache
from typing import Any

from textcomp.text.verbalisation.cache import remembered
from textcomp.text.verbalisation.readings import table_of

UNITS = table_of(  # CLDR's names for them
    "%=percent; ‰=permille; °=angle-degree; °C=celsius; °F=fahrenheit; mg=milligram; g=mass-gram; "
    "kg=kilogram; ml mL=milliliter; cl=centiliter; l L=volume-liter; mm=length-millimeter; "
    "cm=length-centimeter; m=length-meter; km=length-kilometer; m2=square-meter; "
    "km/h=kilometer-per-hour; ms=millisecond; s=duration-second; min=duration-minute; "
    "h=duration-hour; Hz=frequency-hertz; kHz=kilohertz; MHz=megahertz; GHz=gigahertz; "
    "kB KB=kilobyte; MB=megabyte; GB=gigabyte; TB=terabyte; W=power-watt; kW=power-kilowatt; "
    "kWh=energy-kilowatt-hour; V=electric-volt; kcal=kilocalorie"
)
# A currency, then a namesake: what their names share is the name without a country.
CURRENCIES = table_of(
    "€ EUR=EUR; $ US$ USD=USD/CAD; £ GBP=GBP/EGP; ¥=JPY; ₹=INR/PKR; ₽=RUB/BYN; ₩=KRW/KPW; "
    "₺=TRY/ITL; ₴=UAH; ₪=ILS; R$=BRL; zł=PLN; Kč=CZK/SEK; kr=SEK/NOK; CHF=CHF/XPF"
)
# What people say where CLDR has only a sign or an official name. # is the number.
_EVERYDAY = {
    "zh": table_of("%=百分之 #; ° °C=# 度; ¥=# 元/# 块/# 块钱; kg=# 公斤; km=# 公里"),
    "yue": table_of("%=百分之 #; ° °C=# 度; $=# 蚊/# 元; ¥=# 元"),
    "ja": table_of("%=# パーセント; °C=# 度; $=# ドル; £=# ポンド; ¥=# 円; kg km=# キロ"),
    "ko": table_of("%=# 퍼센트/# 프로; ° °C=# 도; ₩=# 원"),
    "es": table_of("%=# por ciento; $=# dólares/# dólar/# pesos/# peso"),
    "it": table_of("%=# per cento/# percento; £=# sterline/# sterlina"),
    "nl": table_of("°=# graden/# graad"),
    "pt": table_of("R$=# reais/# real"),
    "pl": table_of("zł=# złotych/# złote/# złoty"),
    "tr": table_of("%=yüzde #; ₺=# lira"),
    "vi": table_of("%=# phần trăm"),
}
_SAMPLES = (1, 2, 5, 21, Decimal("1.5"))  # between them, they take every plural form


@remembered
def unit_patterns(sign: str, value: Decimal, language: str, every: bool) -> list[str]:
    """How an amount of a unit or currency is said, with # for the number.

    With `every`, that is in each plural form. A sign without a name stays as it is.
    """
    from babel.numbers import format_decimal, get_currency_name
    from babel.units import format_unit

    found = list(_EVERYDAY.get(language.partition("-")[0], {}).get(sign, ()))
    for count in (
        (value, *_SAMPLES[: None if every else 0]) if (locale := _locale(language)) else ()
    ):
        if sign in CURRENCIES:
            own, *namesakes = (get_currency_name(code, count, locale) for code in CURRENCIES[sign])
            others = re.split("[- ]", " ".join(namesakes))
            shared = " ".join(word for word in re.split("[- ]", own) if word in others)
            found += [f"# {name}" for name in ([shared, own] if every else [shared or own]) if name]
        else:
            said = format_unit(count, UNITS[sign][0], "long", locale=locale)
            found.append(said.replace(format_decimal(count, locale=locale), " # ", 1))
    if sign in ("°C", "°F"):  # degrees, of whichever scale
        found = [*unit_patterns("°", value, language, every), *found]
    named = [" ".join(each.split()) for each in found if not re.search(r"[%‰°]|\w-\w+-\w", each)]
    return list(dict.fromkeys(named)) or [f"# {sign}"]


@cache
def decimal_sign(language: str) -> str:
    """The comma or the point."""
    from babel.numbers import get_decimal_symbol

    return "," if (locale := _locale(language)) and get_decimal_symbol(locale) == "," else "."


@cache
def _locale(language: str) -> Any:
    from babel import Locale, UnknownLocaleError

    for code in (language, language.partition("-")[0]):
        try:
            return Locale.parse(code, sep="-")
        except (UnknownLocaleError, ValueError):
            continue
    return None
