"""The shapes of providers' tokens."""

from __future__ import annotations

from repotector.base.hints import NamedTuple


class Format(NamedTuple):
    rule: str
    label: str
    hints: bytes
    """Literal hints, separated by spaces. The pattern is compiled only once one of them is seen."""
    pattern: bytes
    """Its group, if it has one, is the secret part. `%` stands for a letter or digit, `&` for
    a character of URL-safe Base64, and `#` for a hex digit."""
    certain: bool = True

    @property
    def regex(self) -> bytes:
        pattern = self.pattern.replace(b"%", b"[A-Za-z0-9]").replace(b"&", rb"[\w-]")
        return pattern.replace(b"#", b"[0-9a-f]")


_DISCORD = rb"[MNO]&{23,27}\.&{6}\.&{27,40}(?!-)"

# Tokens that announce themselves. A hint lies inside an unbroken run of 20 token characters.
# Where two formats match the same text, the earlier one names it.
# fmt: off
TOKENS = (
    # Clouds and hosting
    Format("aws-access-key", "AWS access key", b"AKIA ASIA ABIA ACCA",
           # A signed link or a shop's affiliate link shows the key's id to everyone, by design.
           rb"A(?<!Credential=A)(?<!AWSAccessKeyId=A)(?<!SubscriptionId=A)"
           rb"(?<!Credential.3DA)(?<!AWSAccessKeyId.3DA)(?:KI|SI|BI|CC)A[A-Z0-9]{16}"),
    Format("aws-bedrock-key", "Amazon Bedrock API key", b"ABSK", rb"ABSK[A-Za-z0-9+/]{100,}={0,2}"),
    Format("aws-bedrock-key", "Amazon Bedrock API key", b"bedrock-api-key-",
           rb"bedrock-api-key-([A-Za-z0-9+/]{60,}+={0,2})(?!\.\.)"),
    Format("cloudflare-token", "Cloudflare token", b"cfut_ cfat_ cfk_", rb"cf(?:ut|at|k)_%{40,56}"),
    Format("google-api-key", "Google API key", b"AIza", rb"AIza&{35}"),
    Format("google-oauth-secret", "Google OAuth client secret", b"GOCSPX-", rb"GOCSPX-&{28}"),
    Format("alibaba-access-key", "Alibaba Cloud access key", b"LTAI", rb"LTAI%{16,20}"),
    Format("digitalocean-token", "DigitalOcean token", b"_v1_", rb"do[opr]_v1_#{64}"),
    Format("heroku-key", "Heroku API key", b"HRKU-", rb"HRKU-&{36,}"),
    Format("netlify-token", "Netlify token", b"nfp_ nfc_ nfo_", rb"nf[pco]_%{36}"),
    Format("vercel-token", "Vercel token", b"vcp_ vck_", rb"vc[pk]_%{40,}"),
    Format("fly-token", "Fly.io token", b"fo1_ fm2_", rb"fo1_&{43}|fm2_[A-Za-z0-9+/]{100,}={0,2}"),
    Format("supabase-key", "Supabase secret key", b"sbp_ sb_secret_",
           rb"sbp_#{40}|sb_secret_&{31,}"),
    Format("planetscale-token", "PlanetScale token", b"pscale_",
           rb"pscale_(?:tkn|pw|oauth)_[\w=.-]{31,63}&"),
    Format("databricks-token", "Databricks token", b"dapi", rb"dapi#{32}"),
    Format("pulumi-token", "Pulumi token", b"pul-", rb"pul-#{40}"),
    Format("tailscale-key", "Tailscale key", b"tskey-", rb"tskey-[a-z]{3,7}-%{8,20}-%{20,}"),
    # Forges and build services
    Format("github-token", "GitHub token", b"ghp_ gho_ ghu_ ghs_ ghr_ github_pat_",
           rb"gh[pousr]_%{36,251}|github_pat_\w{82}"),
    Format("github-token", "GitHub token", b"ghs_", rb"ghs_%{1,40}_eyJ&{10,}+\.&{10,}+\.&{20,}"),
    Format("gitlab-token", "GitLab token", b"glpat- gldt- glrt- glptt- gloas- glagent- GR1348941",
           rb"gl(?:pat|dt|rt|ptt|oas|agent)-&{20,}|GR1348941&{20}"),
    Format("atlassian-token", "Atlassian or Bitbucket token", b"ATATT3 ATCTT3 ATBB",
           rb"AT[AC]TT3[\w=-]{100,}|ATBB%{32}"),
    Format("circleci-token", "CircleCI token", b"CCIP", rb"CCIP(?:AT|RJ)_%{20,24}_#{40}"),
    Format("buildkite-token", "Buildkite token", b"bkua_", rb"bkua_[a-z0-9]{40}"),
    Format("sonar-token", "SonarQube token", b"squ_ sqp_ sqa_", rb"sq[upa]_#{40}"),
    # AI
    Format("anthropic-key", "Anthropic API key", b"sk-ant-", rb"sk-ant-&{20,}"),
    Format("openrouter-key", "OpenRouter API key", b"sk-or-", rb"sk-or-v1-#{64}"),
    Format("openai-key", "OpenAI API key", b"sk-",
           rb"sk-(?:(?:proj|svcacct|admin)-&{20,}|%{48})"),
    Format("huggingface-token", "Hugging Face token", b"hf_ api_org_", rb"(?:hf|api_org)_%{34}"),
    Format("groq-key", "Groq API key", b"gsk_", rb"gsk_%{52}"),
    Format("xai-key", "xAI API key", b"xai-", rb"xai-%{80}"),
    Format("perplexity-key", "Perplexity API key", b"pplx-", rb"pplx-%{48}"),
    Format("replicate-token", "Replicate token", b"r8_", rb"r8_%{37}"),
    Format("langsmith-key", "LangSmith API key", b"lsv2_", rb"lsv2_(?:pt|sk)_#{32}_#{10}"),
    Format("pinecone-key", "Pinecone API key", b"pcsk_", rb"pcsk_%{5,7}_%{60,}"),
    # Payments and shops
    Format("stripe-key", "Stripe secret key", b"k_live_ k_test_",
           rb"[sr]k_(?:live_%{16,}|test_%{24,})"),
    Format("stripe-webhook-secret", "Stripe webhook secret", b"whsec_", rb"whsec_%{32,}"),
    Format("square-token", "Square token", b"sq0", rb"sq0(?:atp-&{22}|csp-&{43})"),
    Format("shopify-token", "Shopify token", b"shp", rb"shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32}"),
    Format("flutterwave-key", "Flutterwave secret key", b"FLWSECK", rb"FLWSECK(?:_TEST)?-#{32}-X"),
    Format("easypost-key", "EasyPost API key", b"EZAK EZTK", rb"EZ[AT]K%{54}"),
    Format("shippo-token", "Shippo token", b"shippo_", rb"shippo_(?:live|test)_#{40}"),
    # Chat and mail
    Format("slack-token", "Slack token", b"xox xapp-",
           rb"xox[abeprs]-\d{1,14}-[A-Za-z0-9-]{16,}|xapp-\d-[A-Z0-9]{8,14}-\d{8,14}-%{32,}"),
    Format("slack-webhook", "Slack webhook", b"com/services/T com/workflows/T com/triggers/",
           rb"hooks\.slack\.com/[a-z]{8,9}/(?:[A-Z0-9]{8,20}/){2,3}(%{18,})"),
    Format("discord-webhook", "Discord webhook", b"/api/webhooks/",
           rb"discord(?:app)?\.com/api/webhooks/\d{17,20}/(&{60,})"),
    Format("twilio-key", "Twilio API key", b"SK", rb"SK#{32}"),
    Format("brevo-key", "Brevo API key", b"xkeysib-", rb"xkeysib-#{64}-%{16}"),
    Format("mailgun-key", "Mailgun API key", b"key-", rb"(?<![_-])key-#{32}"),
    Format("mailchimp-key", "Mailchimp API key", b"-us", rb"#{32}-us\d{1,2}(?![\w-])"),
    # Registries
    Format("npm-token", "npm token", b"npm_", rb"npm_%{36}"),
    Format("pypi-token", "PyPI token", b"pypi-Ag", rb"pypi-AgE&{50,}"),
    Format("rubygems-key", "RubyGems API key", b"rubygems_", rb"rubygems_#{48}"),
    Format("nuget-key", "NuGet API key", b"oy2", rb"oy2[a-z0-9]{43}"),
    Format("docker-token", "Docker Hub token", b"dckr_", rb"dckr_[po]at_&{27,}"),
    Format("jfrog-key", "JFrog Artifactory key", b"AKCp cmVmdGtu", rb"AKCp%{69}|cmVmdGtu%{56}"),
    Format("clojars-token", "Clojars token", b"CLOJARS_", rb"CLOJARS_%{60}"),
    # Monitoring, work tools and vaults
    Format("sentry-token", "Sentry token", b"sntry", rb"sntryu_#{64}|sntrys_eyJ[\w+/=]{60,}"),
    Format("grafana-token", "Grafana token", b"glsa_ glc_ eyJrIjoi",
           rb"glsa_%{32}_#{8}|(?:glc_|eyJrIjoi)[A-Za-z0-9+/]{32,}={0,2}"),
    Format("newrelic-key", "New Relic API key", b"NRAK-", rb"NRAK-%{27}"),
    Format("postman-key", "Postman API key", b"PMAK-", rb"PMAK-#{24}-#{34}"),
    Format("linear-key", "Linear API key", b"lin_api_", rb"lin_api_%{40}"),
    Format("notion-token", "Notion token", b"ntn_", rb"ntn_%{46}"),
    Format("figma-token", "Figma token", b"figd_", rb"figd_&{40,}"),
    Format("prefect-key", "Prefect API key", b"pnu_ pnb_", rb"pn[ub]_%{36}"),
    Format("adobe-secret", "Adobe client secret", b"p8e-", rb"p8e-&{32}"),
    Format("1password-token", "1Password service token", b"ops_eyJ", rb"ops_eyJ[\w+/=-]{100,}"),
    Format("age-key", "age secret key", b"AGE-SECRET-KEY-", rb"AGE-SECRET-KEY-1[A-Z0-9]{58}"),
    Format("jwt", "JSON Web Token", b"eyJ", rb"eyJ&{13,500}\.eyJ&{10,}+\.&{20,}", certain=False),
)

# Tokens of several parts. A hint lies in such a run, or in the 12 bytes before it.
JOINED_TOKENS = (
    Format("google-oauth-token", "Google OAuth token", b"ya29.", rb"ya29\.(?:c\.)?&{50,}"),
    Format("google-api-key", "Google API key", b"AQ.",
           rb"AQ\.(?<![_.-]AQ\.)&{40,200}+(?!\.&)"),
    Format("azure-storage-key", "Azure access key", b"Key= sskey= ;Secret=",
           rb"(?:(?:Account|SharedAccess)Key|(?<=;)(?:accesskey|Secret))="
           rb"([A-Za-z0-9+/]{86}==|[A-Za-z0-9+/]{43}=)"),
    Format("azure-client-secret", "Microsoft Entra client secret", b"Q~",
           rb"[\w~.-]{3}\dQ~[\w~.-]{31,34}"),
    Format("terraform-token", "HCP Terraform token", b".atlasv1.", rb"%{14}\.atlasv1\.[\w=-]{60,}"),
    Format("vault-token", "HashiCorp Vault token", b"hvs. hvb.", rb"hv[sb]\.(?:&{90,}|%{24})"),
    Format("doppler-token", "Doppler token", b"dp.",
           rb"dp\.(?:pt|sa|ct|st(?:\.&{2,35})?)\.%{40,44}"),
    Format("braintree-token", "PayPal Braintree token", b"production$",
           rb"access_token\$production\$[a-z0-9]{16}\$#{32}"),
    Format("sendgrid-key", "SendGrid API key", b"SG.", rb"SG\.&{22}\.&{43}"),
    Format("dynatrace-token", "Dynatrace token", b"dt0", rb"dt0[cs]\d\d\.%{24}\.%{64}"),
    Format("mapbox-token", "Mapbox secret token", b"sk.eyJ", rb"sk\.eyJ&{50,}+\.&{22}"),
    Format("teams-webhook", "Microsoft Teams webhook", b"IncomingWebhook/",
           rb"office\.com/webhookb2/[\w@-]{73}/IncomingWebhook/(#{32}[\w/-]*)"),
    Format("discord-token", "Discord bot token", b".G .X .Y", _DISCORD),
    Format("telegram-token", "Telegram bot token", b":AA", rb"(?:bot)?(\d{8,10}:AA&{33})"),
)

# Tokens with no shape of their own. A hint lies in the name that the value is given, in lower case.
NAMED_TOKENS = (
    Format("aws-secret-key", "AWS secret key", b"aws secretaccess",
           rb"(?!#{40})[A-Za-z0-9+/]{40}"),
    Format("azure-key", "Azure key", b"azure", rb"#{32}|%{84}|[A-Za-z0-9+/]{86}=="),
    Format("cloudflare-token", "Cloudflare token", b"cloudflare cfapi", rb"&{40}|#{37}"),
    Format("heroku-key", "Heroku API key", b"heroku", rb"#{8}(?:-#{4}){3}-#{12}"),
    Format("vercel-token", "Vercel token", b"vercel", rb"%{24}"),
    Format("github-token", "GitHub token", b"githubtoken ghtoken", rb"#{40}"),
    Format("cohere-key", "Cohere API key", b"cohere", rb"%{40}"),
    Format("mistral-key", "Mistral API key", b"mistral", rb"%{32}"),
    Format("deepseek-key", "DeepSeek API key", b"deepseek", rb"sk-#{32}"),
    Format("discord-token", "Discord bot token", b"discord token", _DISCORD),
    Format("twilio-token", "Twilio auth token", b"twilio", rb"#{32}"),
    Format("datadog-key", "Datadog key", b"datadog ddapi ddapp", rb"#{32}|#{40}"),
    Format("crates-token", "crates.io token", b"cargo crates", rb"cio%{32}"),
)
# fmt: on
