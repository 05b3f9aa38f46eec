"""Made-up people and books, described twice with noise and with other properties."""

from random import Random

from ontorank.adapters.iris.vocabulary import TYPE
from ontorank.adapters.readers.interpret.interpret import interpret
from ontorank.adapters.readers.interpret.triples import Triples
from ontorank.alignment.task import Task

MONTHS = ["January", "February", "March", "April", "May", "June"]


def words(random, count):
    """Return a function that draws from so many made-up words, a few of them often."""
    syllables = [c + v for c in "bdfghklmnprstvz" for v in "aeiou"]
    pool = ["".join(random.choices(syllables, k=random.randint(2, 4))) for _ in range(count)]
    weights = [1 / (rank + 5) for rank in range(count)]
    return lambda: random.choices(pool, weights)[0].title()


def people(random, count):
    """People in households, who share a surname, an address and a telephone."""
    given, surname, street, town = (words(random, n) for n in (150, 800, 200, 15))
    for number in range(count):
        if not number or random.random() < 0.6:
            home = surname(), f"{random.randint(1, 90)} {street()} Road", town()
            phone = random.randint(100, 999), random.randint(1000, 9999)
        year, month, day = random.randint(1930, 2005), random.randint(1, 6), random.randint(1, 28)
        name = given()
        yield (
            {"name": f"{name} {home[0]}", "born": f"{year}-{month:02}-{day:02}"}
            | {"tel": "{}-{}".format(*phone), "home street": home[1], "home town": home[2]},
            {"given": name, "family": home[0], "birthday": f"{day} {MONTHS[month - 1]} {year}"}
            | {"phone": "({}) {}".format(*phone), "line1": home[1], "city": home[2]},
        )


def books(random, count):
    """Books whose authors wrote several, some of them in numbered volumes."""
    word, name, publisher = (words(random, n) for n in (1500, 1000, 12))
    authors = [(name(), name()) for _ in range(count // 3)]
    volume = 0
    for _ in range(count):
        volume = volume + 1 if random.random() < 0.15 else 1
        if volume == 1 or _ == 0:
            title = " ".join(word() for _ in range(random.randint(1, 4)))
            (first, last), house = random.choice(authors), publisher()
        full = f"{title} {volume}" if volume > 1 else title
        year, pages = random.randint(1960, 2020), random.randint(80, 700)
        yield (
            {"title": full, "author name": f"{first} {last}", "year": f"{year}"}
            | {"pages": f"{pages}", "publisher": house},
            {"heading": full.upper(), "by": f"{last}, {first}", "issued": f"{year}-03-01"}
            | {"extent": f"{pages}.0", "imprint": house},
        )


def record_task(kind, count, noise=0.1, overlap=0.5, seed=0):
    """Return a task whose right pairs are those with equal local names. Ids are unrelated."""
    random = Random(seed)
    sides = [], []
    for number, records in enumerate(kind(random, count)):
        for side in (0, 1) if random.random() < overlap else [random.randrange(2)]:
            sides[side].append((f"n{number}", records[side]))
    ontologies = []
    for base, records in zip(("http://a.org/", "http://b.org/"), sides, strict=True):
        random.shuffle(records)
        rows = []
        for serial, (name, record) in enumerate(records):
            rows += [(base + name, TYPE, base + "Record", None)]
            rows += [(base + name, base + "id", str(serial), "")]
            for path, text in record.items():
                if random.random() < noise:
                    continue
                if random.random() < noise:
                    at = random.randrange(len(text))
                    text = text[:at] + random.choice(text) + text[at + 1 :]
                *link, last = path.split()
                subject = f"_:{name}" if link else base + name
                rows += [(base + name, base + step, subject, None) for step in link]
                rows += [(subject, base + last, text, "")]
        ontologies.append(interpret(Triples.from_rows(rows), base, "rows"))
    return Task(*ontologies)
