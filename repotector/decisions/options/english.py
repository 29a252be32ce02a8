"""English words that are also what a library or a product is called."""

_WORDS = """
act action active add agenda air amber anchor angular animate ant any apollo app archive array
arrow art assert astro async atlas atom attr aurora auth awesome axe babel backbone backoff badge
bandit base batch beam beat behave bell bind black blade blaze bleach blessed blink block blueprint
boa body bolt boom boost bootstrap bottle bower box brain branch brew bridge broccoli browser
brunch buffer bug build bull bun bundle cache call camel canvas capacitor carbon case cast celery
cell chai chain chalk chance change channel chart check chef cherry chi choice chroma circus class
clean click client clipboard clock clone cloud cluster cobra code coffee collection color colour
comet command commander common compass compose composer compression conductor config connect
console consul context cookie copy core cors coverage crate cron crypto cucumber current cursor
cypress dash data database date day debounce debug decimal deck decorator default delay diesel diff
dig dive document domain dot draft drizzle drop druid eager echo edge effect elastic electron
element ember emotion engine enum enzyme error event excel expect express extend fabric factory
faker falcon fast feather fetch fiber field file filter fire first fish fixture flag flake flask
flat flow fluent flux fly foreman forever forge form format foundation fraction frame fresh front
fuse future gatsby get ghost gin glide glob global gorilla got graph grid grunt guard gulp hammer
handlebar hash helm helmet hibernate highlight history hive hook host hug husky hydra hyper
hypothesis ignore image immutable index ink inject inquirer insomnia inspect invoke ionic jade
jasmine jest job joy karma key keyring kind knockout label lambda layer leaflet lean less letter
level library light lightning line link lint liquid list lit load local lock locust log logging
loop luigi magic mail make manager map marble mark marked marshmallow master match material math
matter maven media memo memory merge mermaid message meteor micro middleware mime mint mirage mix
mocha mock model module moment mongoose monitor morgan motion motor move mustache name native
natural nest net network next nightmare nock node nomad none nose note notion number object once
open option oracle order pack package page panda panel paper papermill parcel parse parser passport
paste path pattern pendulum phantom phoenix pickle picture pillow ping pipe pipeline plain platform
play playwright plugin poetry polar polished poll polling polymer pony pool popper portal post
prefect presto pretty prettier prism process progress promise prompt prophet protractor provider
proxy pug pulsar pulse puppet puppeteer pure pyramid query queue quill rabbit rack radar rail rake
random range raven ray react read recoil record redo reflex regex relay release remark remix render
replay report request resolve resource response rest retry reveal rich ring riot rocket rollup rope
rough route router row ruff rule run safety salt scale schedule schema scope screen script scroll
search secret select selenium send sentry serve server service session set setting sharp shell
shelve should sign signal silk simple sinon six slack slate sleep snap snowflake socket solid sort
sortable source spark spec sphinx split spring stack standard state static step stencil stimulus
storage store storm story stream string stripe struct style stylus sugar sure swagger swift switch
swing sync system table tag tailwind tap tape tar task temp template temporal tenacity tensor test
text thread three throttle through thrift tide time timer tiny toast token tool tornado tortoise
tower trace tracing transformer tree trio trunk turbo twine twisted type typer underscore unified
unit update upload url use util validate validator value vault vector velocity version view viper
vine vision vow waitress warp watch watchdog wave web webhook wheel when which whoosh window wire
worker wrap yarn yup zap zone
"""
_ENGLISH = frozenset(_WORDS.split())

# What the libraries are for whose names are plural nouns.
PURPOSES = {
    "requests": "api call client crawl curl download endpoint fetch get hit http https page ping "
    "poll post pull put query rest retrieve scrape send submit talk upload url webhook",
    "transformers": "bert classify embed fine-tune generate inference llm model summarize tokenize",
    "responses": "fake mock stub test",
    "records": "database query sql",
}


def reads_as_english(name: str) -> bool:
    """Whether a name reads as English, as any name of several words does."""
    word = name.lower()
    return " " in word or word in _ENGLISH or word.removesuffix("s") in _ENGLISH
