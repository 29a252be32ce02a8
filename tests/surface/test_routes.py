"""Routes of each framework, with prefixes followed across files."""

import pytest

from repotector.workspace.surface import components_of, routes_of
from repotector.workspace.workspace import Workspace


def found(repo, read=routes_of):
    with Workspace(str(repo.path)) as workspace:
        return read(workspace)


def titles(repo):
    return sorted(route.title for route in found(repo))


FASTAPI = {
    "app/__init__.py": "",
    "app/config.py": 'class Settings:\n    API: str = "/api/v1"\n\nsettings = Settings()\n',
    "app/users.py": """from fastapi import APIRouter
from unittest import mock
router = APIRouter(prefix="/users")

@router.get("")
def listed(): ...

@router.api_route("/{id}", methods=["put", "DELETE"])
async def changed(id): ...

@mock.patch("a.b")
def no_route(): ...
""",
    "app/main.py": """from fastapi import FastAPI
from app import users
from app.config import settings

def create_app():
    app = FastAPI()
    app.include_router(users.router, prefix=settings.API)

    @app.websocket("/live")
    def live(): ...
    return app
""",
    "tests/test_app.py": '@app.get("/only-in-a-test")\ndef f(): ...\n',
}
FLASK = {
    "shop/__init__.py": """from flask import Flask
def create_app():
    app = Flask(__name__)
    from shop.auth import bp as auth
    from shop.admin import bp as admin
    app.register_blueprint(auth, url_prefix="/auth")
    app.register_blueprint(admin)
    app.add_url_rule("/ping", "ping", ping)
""",
    "shop/auth/__init__.py": 'from flask import Blueprint\nbp = Blueprint("a", __name__,'
    ' url_prefix="/replaced")\n',
    "shop/auth/views.py": 'from shop.auth import bp\n@bp.route("/in", methods=("GET", "POST"))\n'
    "def sign_in(): ...\n",
    "shop/api.py": """from flask_restx import Api, Namespace
from shop.admin import bp
pets = Namespace("pets")
api = Api(bp, prefix="/v1")
api.add_namespace(pets)
@pets.route("/<id>")
class Pet:
    def put(self): ...
""",
    "shop/admin.py": 'import flask\nbp = flask.Blueprint("b", __name__, url_prefix="/admin/")\n'
    '@bp.route("stats")\ndef stats(): ...\n',
}
DJANGO = {
    "site/__init__.py": "",
    "config/urls.py": """from django.urls import include, path, re_path
from django.conf import settings
extra = [path("about/", about)]
urlpatterns = [
    path("blog/", include(("blog.urls", "blog"))),
    path("in/", include([path("line/", line)])),
    path(settings.ADMIN, include([path("users/", users)])),
] + extra
urlpatterns.append(re_path(r"^feed/(?P<year>(19|20)\\d\\d)\\.xml$", feed))
""",
    "blog/__init__.py": "",
    "blog/urls.py": """from django.urls import include, path
from rest_framework import routers
from . import views
router = routers.SimpleRouter()
router.register(r"tags", views.Tags)
urlpatterns = [path("<int:pk>/", cached(views.Post.as_view())), path("api/", include(router.urls))]
""",
    "blog/views.py": """from rest_framework.decorators import action
class Post: ...
class Tags:
    @action(detail=True, methods=["post"])
    def merge(self): ...
""",
}
EXPRESS = {
    "app.js": """const express = require('express');
const users = require('./users');
const app = express();
app.use('/api', auth, users);
app.use('/old', require('./orders'));
[{ path: '/row', route: require('./orders') }].forEach((row) => app.use(row.path, row.route));
app.get('env');
app.get(['/a', '/b'], (req, res) => res.end());
""",
    "users.js": """const router = require('express').Router();
const control = require('./control');
router.route('/users').get(control.list).post(auth, wrap(control.add));
module.exports = router;
""",
    "control.js": "exports.list = () => {};\nexports.add = () => {};\n",
    "orders.js": """const { Router } = require('express');
module.exports = function (db) {
  const router = Router();
  router.delete('/:id', drop);
  router.get('/', list);
  return router;
};
""",
    "client.js": """const api = axios.create();
api.post('/api/users', user);
axios.get('/api/users', config);
$.get('/api/users', function () {});
""",
}
HONO_AND_FASTIFY = {
    "index.ts": """import { Hono } from 'hono'
import books, { shelf } from './books'
const app = new Hono().basePath('/v2')
app.route('/books', books).route('/shelf', shelf)
""",
    "books.ts": """import { Hono } from 'hono'
const app = new Hono().get('/', (c) => c).post('/:id', (c) => c)
export const shelf = new Hono()
shelf.put('/top', (c) => c)
export default app
""",
    "server.ts": """import Fastify from 'fastify'
import cats from './cats'
const server = Fastify()
server.register(cats, { prefix: '/cats' })
""",
    "cats.ts": """export default async function cats(instance: Instance) {
  instance.get<{ Params: P }>('/:id', { schema }, show)
  instance.route({ method: 'POST', url: '/', handler: add })
}
""",
}
NEXT = {
    "web/package.json": '{"dependencies": {"next": "15"}}',
    "web/src/app/(shop)/cart/page.tsx": "export default function Cart() { return <p/> }\n",
    "web/src/app/_parts/page.tsx": "export default function Hidden() {}\n",
    "web/src/app/api/test/[id]/route.ts": "export const GET = f\nexport function POST() {}\n",
    "web/src/app/util.ts": "export const GET = 1\n",
    "web/pages/api/index.js": "export default 1\n",
    "web/pages/api/old/[...all].js": "export default function handler() {}\n",
    "web/pages/_app.js": "export default function App() {}\n",
    "other/pages/home.tsx": "export default function Home() {}\n",
}
SPRING = {
    "src/main/java/a/Paths.java": 'package a;\nclass Paths { static final String API = "/api"; }\n',
    "src/main/java/a/Pets.java": """package a;
@RestController @RequestMapping(Paths.API + "/pets")
class Pets {
  @GetMapping List<Pet> all() {}
  @PostMapping(path = {"new", "/add"}, consumes = "x") void add() {}
  @RequestMapping(value = "/{id}", method = RequestMethod.DELETE) void drop() {}
}
@FeignClient("vets") interface Vets { @GetMapping("/vets") void all(); }
""",
}
GO = {
    "go.mod": "module example.com/m\n",
    "main.go": """package main
import ("net/http"; "example.com/m/users")
func main() {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", home)
	mux.Handle("/api/", http.StripPrefix("/api", users.Routes()))
	http.HandleFunc("/health", func(w http.ResponseWriter, r *http.Request) {})
	http.Post("/not/a/route", "text/plain", body)
	v1 := engine.Group("/v1")
	addPets(v1)
}
""",
    "pets.go": 'package main\nfunc addPets(g *gin.RouterGroup) { g.GET("/pets", home) }\n'
    "func home() {}\n",
    "users/users.go": """package users
import "net/http"
func Routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /users/{id}", update)
	return mux
}
func update() {}
""",
}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (FASTAPI, "DELETE /api/v1/users/{id}|GET /api/v1/users|PUT /api/v1/users/{id}|WS /live"),
        (FLASK, "GET /admin/stats|GET /auth/in|GET /ping|POST /auth/in|PUT /admin/v1/pets/<id>"),
        (
            DJANGO,
            "ANY /about/|ANY /blog/<int:pk>/|ANY /blog/api/tags/|ANY /blog/api/tags/<pk>/"
            "|ANY /feed/<year>.xml|ANY /in/line/|ANY …/users/|POST /blog/api/tags/<pk>/merge/",
        ),
        (
            EXPRESS,
            "DELETE /old/:id|DELETE /row/:id|GET /a|GET /api/users|GET /b|GET /old|GET /row"
            "|POST /api/users",
        ),
        (
            HONO_AND_FASTIFY,
            "GET /cats/:id|GET /v2/books|POST /cats|POST /v2/books/:id|PUT /v2/shelf/top",
        ),
        (NEXT, "ANY /api|ANY /api/old/[...all]|GET /api/test/[id]|GET /cart|POST /api/test/[id]"),
        (SPRING, "DELETE /api/pets/{id}|GET /api/pets|POST /api/pets/add|POST /api/pets/new"),
        (GO, "ANY /api/|ANY /health|GET /|GET /v1/pets|POST /api/users/{id}"),
    ],
    ids=["fastapi", "flask", "django", "express", "hono-fastify", "next", "spring", "go"],
)
def test_routes_have_their_methods_and_whole_paths(repo, files, expected):
    repo.write(files)
    assert titles(repo) == expected.split("|")


@pytest.mark.parametrize(
    ("files", "title", "handler"),
    [
        (DJANGO, "ANY /blog/<int:pk>/", ("Post", "blog/views.py", 2)),
        (EXPRESS, "POST /api/users", ("add", "control.js", 2)),
        (GO, "GET /", ("home", "pets.go", 3)),
    ],
)
def test_a_handler_is_found_in_its_own_file(repo, files, title, handler):
    repo.write(files)
    [route] = [each for each in found(repo) if each.title == title]
    assert (route.handler, route.handler_file, route.handler_line) == handler


def test_an_edit_to_a_prefix_reaches_untouched_routes(repo):
    repo.write(FASTAPI)
    repo.commit()
    assert "GET /api/v1/users" in titles(repo)
    repo.write({"app/config.py": FASTAPI["app/config.py"].replace("v1", "v2")})
    assert "GET /api/v2/users" in titles(repo)
    (repo.path / "app/users.py").unlink()
    assert titles(repo) == ["WS /live"]


def test_a_bom_and_crlf_change_nothing(repo):
    repo.write(FLASK)
    clean = found(repo)
    repo.write({path: "\ufeff" + text.replace("\n", "\r\n") for path, text in FLASK.items()})
    assert found(repo) == clean


def test_no_secret_beside_or_in_a_route_is_kept(repo):
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
    source = f'KEY = "{token}"\nBASE = "/in"\n@app.post(BASE + "/{token}")\ndef hook(): ...\n'
    repo.write({"m.py": "app = FastAPI()\n" + source, "README.md": "`hook()`\n"})
    assert "POST /in/" in repo.run("dna-query").stdout
    kept = [file.read_bytes() for file in (repo.path / ".git").rglob("*") if file.is_file()]
    assert not any(token.encode() in each for each in kept)


def test_routers_mounted_on_each_other_end(repo):
    source = "a = APIRouter()\nb = APIRouter()\na.include_router(b, prefix='/b')\n"
    repo.write({"m.py": source + "b.include_router(a)\n@b.get('/x')\ndef x(): ...\n"})
    assert titles(repo) == ["GET /b/x"]


def test_components(repo):
    repo.write(
        {
            "Button.tsx": "export const Button = memo(forwardRef((p, r) => <b/>))\n"
            "const ICONS = { a: <i/> }\nfunction useThing() { return <i/> }\n"
            "export class Old extends Component { render() { return <p></p> } }\n",
            "card/index.jsx": "export default () => <div/>\n",
            "Menu.vue": "<template><ul/></template>\n",
            "Tab.svelte": "<p/>\n",
            "Button.test.tsx": "const Wrapper = () => <b/>\n",
        }
    )
    names = [each.name for each in found(repo, components_of)]
    assert names == ["Button", "Old", "Menu", "Tab", "card"]
