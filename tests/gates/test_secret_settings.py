"""Keys among colour codes, in mixed encodings, and joined to their names in every way."""

import json

import pytest

from repotector.base.secrets import find_secrets, redact
from repotector.base.secrets.blobs import Leak, scan_blob, scan_stream
from tests.support import keys
from tests.support.keys import draw, github_token, private_key

KEY = github_token()
JOINTS = r"""
NAME = (\n    "VALUE"\n)
NAME = (  # for the staging account\n    "VALUE"\n)
NAME = \\n    'VALUE'
const NAME =\n  "VALUE";
const NAME: &'static str = "VALUE";
private static final String NAME =\n        "VALUE";
var NAME string = "VALUE"
char NAME[] = "VALUE";
#define NAME "VALUE"
define('NAME', 'VALUE');
NAME: Optional[str] = "VALUE"
NAME: str | None = "VALUE"
NAME: SecretStr = SecretStr("VALUE")
NAME: str = Field(default="VALUE")
k = os.getenv("NAME", "VALUE")
k = os.environ.get(\n    "NAME",\n    "VALUE",\n)
k = os.environ.get("NAME") or "VALUE"
k = env("NAME", default="VALUE")
os.environ.setdefault('NAME', 'VALUE')
parser.add_argument("--NAME", default="VALUE")
const k = process.env.NAME || 'VALUE';
const k = process.env["NAME"] ??\n  `VALUE`;
k = ENV.fetch("NAME") { "VALUE" }
let k = env::var("NAME").unwrap_or("VALUE".into());
let k = env::var("NAME").unwrap_or_else(|_| "VALUE".into());
System.getenv().getOrDefault("NAME", "VALUE")
val k = System.getenv("NAME") ?: "VALUE"
k=${NAME:-VALUE}
k=${NAME-VALUE}
NAME,VALUE
prod,NAME,VALUE
: "${NAME:=VALUE}"
@Value("${NAME:VALUE}")
NAME ?= VALUE
ENV NAME VALUE
ENV NAME "VALUE"
ENV A=1 \\n    NAME=VALUE
ENV NAME \\n    VALUE
set -gx NAME VALUE
setx NAME "VALUE"
run --NAME VALUE
- name: NAME\n  value: VALUE
- name: NAME\n  value: "VALUE"
- name: NAME\n  # from the console\n  value: VALUE
- value: VALUE\n  name: NAME
- key: NAME\n  value: >-\n    VALUE
NAME:\n  VALUE
NAME: |\n  VALUE
{"name": "NAME", "value": "VALUE"}
{"name":"NAME","value":"VALUE"}
{\n  "value": "VALUE",\n  "name": "NAME"\n}
{"value":"VALUE","name":"NAME"}
{"ParameterKey": "NAME",\n "ParameterValue": "VALUE"}
{ name = "NAME", value = "VALUE" }
variable "NAME" {\n  description = "The key"\n  type = string\n  default = "VALUE"\n}
<add key="NAME" value="VALUE" />
<NAME>VALUE</NAME>
<key>NAME</key>\n<string>VALUE</string>
<string name="NAME">VALUE</string>
| NAME | VALUE |
NAME = os.getenv("OTHER", "VALUE")
NAME = os.environ.get("OTHER") or "VALUE"
const NAME = process.env.OTHER || "VALUE";
k = config("NAME", cast=str, default="VALUE")
- name: NAME\n  type: PLAINTEXT\n  value: VALUE
{"key":"NAME","enabled":true,"value":"VALUE"}
NAME: &shared VALUE
NAME <- "VALUE"
NAME = /* staging */ "VALUE"
NAME=&quot;VALUE&quot;
""".strip().splitlines()
ESCAPES = ("\x1b", r"\u001b", r"\x1b", r"\033", r"\e", "^[", "#033")


def blocking(text):
    return [secret.rule for secret in find_secrets(text) if secret.certain]


def lines_of_leaks(scanned):
    return [Leak(*each).line for each in scanned]


@pytest.mark.parametrize("joint", JOINTS)
def test_a_key_is_found_however_it_is_joined_to_its_name(joint):
    for seed, (rule, name, template) in enumerate(keys.NAMED):
        value = draw(template, seed)
        text = "import os\n" + joint.replace(r"\n", "\n").replace("VALUE", value) + "\n"
        in_notebook = json.dumps({"source": text.splitlines(keepends=True)}, indent=1)
        for form in (text, text.replace("\n", "\r\n"), in_notebook):
            assert blocking(form.replace("NAME", name)) == [rule], form
            assert value not in redact(form.replace("NAME", name))
            assert blocking(form.replace("NAME", "CHECKSUM")) == []


@pytest.mark.parametrize(
    "template",
    ["AWS Secret Access Key [None]: <b40>", "aws configure set aws_secret_access_key <b40>"],
)
def test_a_key_is_found_in_a_pasted_session(template):
    assert blocking(draw(template)) == ["aws-secret-key"]


@pytest.mark.parametrize(
    "template",
    [
        'checkout(githubToken, "<h40>")',
        "GITHUB_TOKEN\n<h40>",
        "GITHUB_TOKEN=\nCOMMIT=<h40>",
        "token: ${{ secrets.GITHUB_TOKEN }}\nref: <h40>",
        "- name: GITHUB_TOKEN\n- value: <h40>\n  name: COMMIT",
        '[{"name": "GITHUB_TOKEN"}, {"value": "<h40>"}]',
        "VERCEL_TOKEN =\n    readTheTokenFromV2Config",
        "arn:aws:secretsmanager:secret:<b40>",
        "the azure cache key <h32>",
        "connect(host=db.host, password=settings.password2)",
        "connect(host=host,password=db_Password2)",
        "Server=db.shop.net;Password=${DB_PASSWORD};",
        'f"Server=db.shop.net;Password={db_password2};"',
        '"Server=db.shop.net;Password=" + password2',
        '"Server=db.shop.net;Password="+db_Password2+";"',
        "Server=localhost;User Id=sa;Password=Str0ngP4ss!x;",
        "Server=myServerAddress;User Id=myUsername;Password=myPassword;",
        "https://shop.net/login?user=a&password=Winter2031x",
        "user:password@tcp(db.shop.net:3306)/orders",
    ],
)
def test_a_value_that_only_stands_near_a_name_does_not_block(template):
    assert blocking(draw(template)) == []


@pytest.mark.parametrize(
    "template",
    [
        "Server=tcp:db.shop.net,1433;Database=orders;User Id=shop;Password={};Encrypt=True",
        '"Password={};Data Source=db.shop.net"',
        "Driver={{ODBC Driver 18}};SERVER=db.shop.net;UID=shop;PWD={}",
        "Host=db.shop.net; Username=shop; Password='{}'",
        'Server=db.shop.net, 1433;Password="{}";',
        '"Server=db.shop.net;" +\n    "Password={};"',
        "Server = db.shop.net; User Id = shop; Password = {};",
        "jdbc:postgresql://db.shop.net/orders?user=shop&password={}&ssl=true",
        "jdbc:sqlserver://db.shop.net:1433;user=shop;password={};",
        "jdbc:oracle:thin:shop/{}@db.shop.net:1521/orders",
        'connect("host=db.shop.net user=shop password={} dbname=orders")',
        '"user=shop password={} host=db.shop.net"',
        "cache.shop.net:6380,password={},ssl=True",
        'sql.Open("mysql", "shop:{}@tcp(db.shop.net:3306)/orders")',
    ],
)
def test_a_password_in_a_connection_string_blocks(template):
    for password in ("Winter2031!x", draw("<a24>")):
        assert blocking(template.format(password)) == ["url-credentials"]
        assert redact(template.format(password)) == template.format("[redacted url-credentials]")


@pytest.mark.parametrize("escape", ESCAPES)
def test_colour_codes_hide_no_key(escape):
    on, off, aws = f"{escape}[38;5;124m", f"{escape}[39m", draw("<b40>")
    for text in (
        f"token{on}{KEY}{off}",
        f'Github(token={on}"{off}{on}{KEY}{off}',
        f"{on}{escape}[K{KEY[:4]}{escape}[m{escape}[K{KEY[4:]}",
        f'{on}AWS_SECRET_ACCESS_KEY{off} {on}={off} {on}"{off}{on}{aws}{off}{on}"{off}',
        f"mysql://shop:{on}{aws[:8]}1{off}@db.shop.net",
    ):
        assert [(each.certain, each.line) for each in find_secrets(f"\n{text}")] == [(True, 2)]
        assert KEY[4:] not in redact(text)
        assert aws[:8] not in redact(text)


@pytest.mark.parametrize("lead", ["[32m", "%1B[1m", r"\u0022", r"\x22", "=3D", "\x1b[?25h", r"\0"])
def test_an_escape_before_a_key_is_no_word(lead):
    assert blocking(lead + KEY) == ["github-token"]


@pytest.mark.parametrize("first", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp932"])
@pytest.mark.parametrize("second", ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp932"])
def test_a_key_is_found_on_either_side_of_a_change_of_encoding(first, second):
    for words in ("# settings\r\n" * 30, "# settings \r\n"):
        leak = f"トークン{KEY}\r\n"
        assert len(scan_blob(words.encode(first) + leak.encode(second), "")) == 1
        assert len(scan_blob(leak.encode(first) + words.encode(second), "")) == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be"])
def test_a_stream_finds_what_the_whole_file_does_wherever_its_blocks_end(encoding):
    text = "".join(f"{'.' * 3001}\r\n{github_token(seed)}\r\n" for seed in range(150))
    data = (text + private_key()).encode(encoding)
    whole = scan_blob(data, "")
    assert lines_of_leaks(whole) == [*range(2, 301, 2), 301]
    for size in (100_003, 3040 * 100 - 20):
        assert scan_stream(data[at : at + size] for at in range(0, len(data), size)) == whole


def test_a_key_is_found_under_the_heading_of_its_column():
    row = draw("\r\nold,\r\nshop,<b40>\r\n")
    assert blocking("User name,Secret access key" + row) == ["aws-secret-key"]
    assert blocking("Secret access key,Checksum" + row) == []
