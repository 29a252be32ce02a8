from tests.merge.pairs import Pair, merges

TAG = "export const Tag = (props: { label: string }) => null\nexport class Cart { total() {} }\n"
PAGE = "import { Cart, Tag } from './tag'\n\nnew Cart().total()\nexport default <Tag label='a' />\n"


def test_a_trial_merge_fails_on_a_renamed_method_and_a_new_required_prop(repo):
    _, alpha, beta = Pair.of(repo.commit({"tag.tsx": TAG}))
    alpha.write({"tag.tsx": TAG.replace("string", "string; size: number").replace("total", "sum")})
    beta.write({"page.tsx": PAGE})
    member, prop = merges(alpha, status=1)["beta"]["regressions"]
    assert member["message"].endswith("uses `total`, which `Cart` (tag.tsx:2) does not have")
    assert prop["message"].endswith(
        "renders `Tag` without `size`, which `Tag.props` (tag.tsx:1) requires"
    )
