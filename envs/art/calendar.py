"""The words printed on cards, by language."""

LANGUAGES = ("en", "ru")
MONTHS = {
    "en": "January February March April May June July August September October November December",
    "ru": "январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь",
}
SEASONS = {"en": ("spring", "summer", "autumn", "winter"), "ru": ("весна", "лето", "осень", "зима")}
SUITS = {"en": ("Comet", "Moon", "Planet", "Sun"), "ru": ("Комета", "Луна", "Планета", "Солнце")}
SPECIALS = {  # in the order of their faces
    "en": ("New Year's", "Spring Break", "Summer Vacation", "Harvest Moon", "Happy Birthday", "Wild"),
    "ru": ("Новый год", "Весенние каникулы", "Летний отпуск", "Луна урожая", "День рождения", "Джокер"),
}


def month_name(month: int, language: str) -> str:
    """Months count from 1."""
    return MONTHS[language].split()[month - 1]
