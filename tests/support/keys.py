"""Made-up credentials in each provider's format, drawn at run time so that none is committed."""

import base64
import random
import re
import string
import textwrap

_ALNUM = string.ascii_letters + string.digits
_ALPHABETS = {
    "a": _ALNUM,
    "b": _ALNUM + "+/",
    "d": string.digits,
    "h": "0123456789abcdef",
    "k": string.ascii_uppercase + "234567",
    "l": string.ascii_lowercase + string.digits,
    "L": string.ascii_letters,
    "u": _ALNUM + "-_",
    "U": string.ascii_uppercase + string.digits,
}

# A rule, then its formats. `<a36>` is 36 characters of alphabet `a`.
_TOKENS = """
aws-access-key AKIA<k16> ASIA<k16>
aws-bedrock-key ABSK<b128> bedrock-api-key-YmVkcm9jay5hbWF6b25hd3MuY29t<b300>
cloudflare-token cfut_<a40><h8> cfat_<a40><h8> cfk_<a40><h8>
google-api-key AIzaSy<u33> AQ.Ab8RN6<u44>
google-oauth-secret GOCSPX-<u28>
google-oauth-token ya29.a0<u160>
alibaba-access-key LTAI5t<a18>
azure-storage-key AccountKey=<b86>== SharedAccessKey=<b43>=
azure-storage-key Id=x;accesskey=<b86>== Id=x;Secret=<b43>=
azure-client-secret <a3>8Q~<u34>
digitalocean-token dop_v1_<h64> doo_v1_<h64>
heroku-key HRKU-AA<u58>
netlify-token nfp_<a36>
vercel-token vcp_<a56>
fly-token fo1_<u43> fm2_<b200>
supabase-key sbp_<h40> sb_secret_<u31>
planetscale-token pscale_tkn_<u43> pscale_pw_<u43>
databricks-token dapi<h32>
pulumi-token pul-<h40>
tailscale-key tskey-auth-<a12>CNTRL-<a33>
terraform-token <a14>.atlasv1.<a67>
vault-token hvs.CAES<u91> hvs.<a24>
doppler-token dp.pt.<a43> dp.st.prd.<a43>
github-token ghp_<a36> gho_<a36> ghu_<a36> ghs_<a36> ghr_<a76> github_pat_<a22>_<a59>
github-token ghs_<d7>_eyJ<u33>.eyJ<u300>.<u86>
gitlab-token glpat-<u20> glptt-<h40> glrt-<u20> GR1348941<u20>
atlassian-token ATATT3xFfGF0<u171>=<U8> ATBB<a32>
circleci-token CCIPAT_<a22>_<h40>
buildkite-token bkua_<h40>
sonar-token squ_<h40>
anthropic-key sk-ant-api03-<u93>AA sk-ant-admin01-<u93>AA
openrouter-key sk-or-v1-<h64>
openai-key sk-proj-<u74>T3BlbkFJ<u74> sk-<a20>T3BlbkFJ<a20> sk-svcacct-<u156>
huggingface-token hf_<L34>
groq-key gsk_<a52>
xai-key xai-<a80>
perplexity-key pplx-<a48>
replicate-token r8_<a37>
langsmith-key lsv2_pt_<h32>_<h10>
pinecone-key pcsk_<a6>_<a63>
stripe-key sk_live_<a24> sk_live_51<a97> rk_live_<a24> sk_test_51<a97>
stripe-webhook-secret whsec_<a32>
square-token sq0atp-<u22> sq0csp-<u43>
shopify-token shpat_<h32> shpss_<h32>
braintree-token access_token$production$<l16>$<h32>
flutterwave-key FLWSECK-<h32>-X
easypost-key EZAK<a54>
shippo-token shippo_live_<h40>
slack-token xoxb-<d12>-<d13>-<a24> xoxp-<d12>-<d12>-<d13>-<h32> xapp-1-A<U10>-<d13>-<h64>
slack-webhook https://hooks.slack.com/services/T<U8>/B<U10>/<a24>
teams-webhook https://shop.webhook.office.com/webhookb2/<UUID>@<UUID>/IncomingWebhook/<h32>/<UUID>
discord-webhook https://discord.com/api/webhooks/<d19>/<u68>
discord-token MT<a24>.G<u5>.<u38>
telegram-token <d10>:AA<u33>
twilio-key SK<h32>
sendgrid-key SG.<u22>.<u43>
brevo-key xkeysib-<h64>-<a16>
mailgun-key key-<h32>
mailchimp-key <h32>-us<d2>
npm-token npm_<a36>
pypi-token pypi-AgEIcHlwaS5vcmc<u160>
rubygems-key rubygems_<h48>
nuget-key oy2<l43>
docker-token dckr_pat_<u27>
jfrog-key AKCp<a69>
clojars-token CLOJARS_<h60>
sentry-token sntryu_<h64> sntrys_eyJ<a130>_<b43>
grafana-token glsa_<a32>_<h8> glc_<b120>
newrelic-key NRAK-<U27>
dynatrace-token dt0c01.<k24>.<k64>
mapbox-token sk.eyJ1Ijoi<a60>.<u22>
postman-key PMAK-<h24>-<h34>
linear-key lin_api_<a40>
notion-token ntn_<d11><a35>
figma-token figd_<u40>
prefect-key pnu_<a36>
adobe-secret p8e-<a32>
1password-token ops_eyJ<a300>
age-key AGE-SECRET-KEY-1<U58>
url-credentials postgres://shop:<a20>@db.shop.net/orders https://deploy:<a16>@git.shop.net/shop
"""
_NAMED = """
aws-secret-key AWS_SECRET_ACCESS_KEY <b40>
azure-key AZURE_OPENAI_KEY <h32>
cloudflare-token CLOUDFLARE_API_TOKEN <u40>
heroku-key HEROKU_API_KEY <UUID>
vercel-token VERCEL_TOKEN <a24>
github-token GITHUB_TOKEN <h40>
cohere-key COHERE_API_KEY <a40>
mistral-key MISTRAL_API_KEY <a32>
deepseek-key DEEPSEEK_API_KEY sk-<h32>
twilio-token TWILIO_AUTH_TOKEN <h32>
datadog-key DATADOG_API_KEY <h32>
crates-token CARGO_REGISTRY_TOKEN cio<a32>
"""

TOKENS = [
    (rule, template)
    for rule, *templates in map(str.split, _TOKENS.strip().splitlines())
    for template in templates
]
NAMED = [tuple(line.split()) for line in _NAMED.strip().splitlines()]
"""Rule, name and format of the tokens that only their name gives away."""


def draw(template, seed=0):
    dice = random.Random(f"{template}{seed}")
    return re.sub(
        r"<(\w)(\d+)>",
        lambda part: "".join(dice.choices(_ALPHABETS[part[1]], k=int(part[2]))),
        template.replace("<UUID>", "<h8>-<h4>-<h4>-<h4>-<h12>"),
    )


def github_token(seed=0):
    return draw("ghp_<a36>", seed)


def private_key(kind="RSA PRIVATE KEY", seed=0, headers=""):
    body = textwrap.fill(base64.b64encode(random.Random(seed).randbytes(600)).decode(), 64)
    return f"-----BEGIN {kind}-----\n{headers}{body}\n-----END {kind}-----\n"
