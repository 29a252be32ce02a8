"""`dna.json`: entities from every kind of source, beside routes and components."""

import json

import pytest


def dna(repo, files):
    repo.write({**files, ".repotector/intent.json": {"domain": "shop"}}).run("refresh")
    return json.loads(repo.read(".repotector/dna.json"))


def entities(document):
    return {each["name"]: (each["source"], *each["fields"]) for each in document["entities"]}


def test_migrations_are_played_in_order(repo):
    document = dna(
        repo,
        {
            "db/V9__start.sql": """
                -- CREATE TABLE commented (id int);
                CREATE TABLE IF NOT EXISTS public."users" (id SERIAL PRIMARY KEY, old text);
                create table `orders` (
                  id int, -- unique; really
                  total numeric(10, 2) DEFAULT ';',
                  user_id int,
                  CONSTRAINT fk FOREIGN KEY (user_id) REFERENCES users (id)
                ) ENGINE=InnoDB;
                CREATE TABLE scrap (id int);
                CREATE TABLE [cart] ([id] int);
                """,
            "db/V10__more.sql": """
                ALTER TABLE users ADD COLUMN email text;
                ALTER TABLE users DROP COLUMN old;
                ALTER TABLE cart RENAME TO bag;
                RENAME TABLE bag TO baskets;
                DROP TABLE scrap;
                -- +goose Down
                DROP TABLE users;
                """,
            "db/V10__more.down.sql": "DROP TABLE orders;",
        },
    )
    assert entities(document) == {
        "users": ("sql", "id", "email"),
        "orders": ("sql", "id", "total", "user_id"),
        "baskets": ("sql", "id"),
    }
    assert document["relationships"] == [{"from": "orders", "field": "user_id", "to": "users"}]


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        (
            "schema.prisma",
            'model User {\n id Int @id\n posts Post[]\n @@map("users")\n}\n',
            {"User": ("prisma", "id", "posts")},
        ),
        (
            "models.py",
            """
            class Order(models.Model):
                buyer = models.ForeignKey("shop.User")
                objects = Manager()
            class Item(Base):
                __tablename__ = "items"
                id: Mapped[int]
            class Named(BaseModel):
                name: str
            class Pet(Named):
                age: int = 0
            class Service:
                retries: int = 3
            """,
            {
                "Order": ("orm", "buyer"),
                "Item": ("orm", "id"),
                "Named": ("schema", "name"),
                "Pet": ("schema", "name", "age"),
            },
        ),
        (
            "types.ts",
            """
            export interface User { id: string; greet(): void }
            type Cart = Base & { items: Item[] }
            type Id = string
            export const Login = z.object({ email: z.string() }).strict()
            export const pets = pgTable('pets', { id: serial('id') })
            @Entity('cats') export class Cat { @Column() name: string }
            """,
            {
                "User": ("ts", "id"),
                "Cart": ("ts", "items"),
                "Login": ("schema", "email"),
                "pets": ("orm", "id"),
                "Cat": ("orm", "name"),
            },
        ),
        (
            "Pet.java",
            "@Entity class Pet { static int N; private String name; void f() {} }",
            {"Pet": ("orm", "name")},
        ),
        (
            "pet.go",
            'package a\ntype Pet struct {\n Name string `gorm:"x"`\n}\ntype B struct{ A int }\n',
            {"Pet": ("orm", "Name")},
        ),
    ],
    ids=["prisma", "python", "typescript", "jpa", "gorm"],
)
def test_models_and_schemas(repo, path, source, expected):
    assert entities(dna(repo, {path: source})) == expected


def test_the_view_has_routes_and_components_and_is_ignored_by_git(repo):
    document = dna(repo, {"a.py": '@app.get("/a")\ndef a(): ...\n', "Menu.vue": "<template/>"})
    assert [(each["method"], each["path"]) for each in document["api_contracts"]] == [("GET", "/a")]
    assert [each["name"] for each in document["components"]] == ["Menu"]
    assert "dna" not in repo.git("status", "--short", "-uall")
    (repo.path / ".repotector/dna.json").unlink()
    assert dna(repo, {}) == document


def test_an_edit_that_the_views_do_not_show_leaves_them_unwritten(repo):
    def stamps():
        return [view.stat().st_mtime_ns for view in (repo.path / ".repotector").glob("dna*.json")]

    dna(repo, {"a.py": '@app.get("/a")\ndef a(): ...\n'})
    before = stamps()
    repo.write({"b.py": "b = 1\n"}).run("dna-coverage")
    assert len(before) == 2 and stamps() == before
