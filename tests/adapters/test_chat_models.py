"""The examples that run Hugging Face models, on tiny ones with random weights."""

import pytest

import turncoat
from tests.examples import run_example
from tests.tables import game_at
from turncoat.adapters.text import TextAgent

SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "initializer_range": 0.3, "eos_token_id": None}
HEADS = {"intermediate_size": 32, "num_attention_heads": 2, "num_key_value_heads": 2}
NETWORKS = {
    "llama": HEADS,
    "mistral": HEADS | {"sliding_window": 8},
    "lfm2": HEADS | {"layer_types": ["conv", "full_attention"]},
    "bloom": {"n_head": 2},
}
"""Plain attention, a sliding window, a hybrid, and one with no `max_position_embeddings`."""


def saved(network, words, folder):
    transformers = pytest.importorskip("transformers")
    from tokenizers import Tokenizer, models, pre_tokenizers

    vocabulary = {word: n for n, word in enumerate(["?", *sorted(set(words) - {"?"})])}
    splitter = Tokenizer(models.WordLevel(vocabulary, unk_token="?"))
    splitter.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=splitter, chat_template="{{ messages[0].content }} "
    ).save_pretrained(folder)
    transformers.set_seed(0)
    settings = SIZES | NETWORKS[network] | {"vocab_size": len(vocabulary)}
    config = transformers.AutoConfig.for_model(network, **settings)
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize("network", NETWORKS)
def test_the_chat_model_replies_as_plain_generation_does(network, tmp_path):
    example, prompts = run_example("language_model.py"), []
    agent = TextAgent(lambda prompt: prompts.append(prompt) or example["stand_in"](prompt))
    for seed in range(3):
        agent.play_alone(game_at("kuhn").new(seed), 0b11)
    chat = example["ChatModel"](saved(network, " ".join(prompts).split(), tmp_path))
    for prompt in prompts:
        given = chat.tokenizer(f"{prompt} Move:", return_tensors="pt")
        plain = chat.model.generate(**given, max_new_tokens=8, do_sample=False)[0, -8:]
        assert chat(prompt) == f"Move:{chat.tokenizer.decode(plain)}"
    assert (chat.tokens_read < chat.tokens_given) == (network in ("llama", "bloom"))


def test_an_update_makes_a_reply_likelier_after_a_win_and_less_likely_after_a_loss(tmp_path):
    import torch

    folder = saved("llama", ["Move:"], tmp_path)
    example, env = run_example("reinforce_language_model.py"), turncoat.text_env(game_at("kuhn"))

    def chances(learner):
        tokens = learner.tokenizer("Move: ", return_tensors="pt")
        return learner.model(**tokens).logits[0, -1].softmax(0)

    for advantage in (1, -1):
        learner = example["Learner"](folder, rate=1e-4)
        before = chances(learner)
        torch.manual_seed(0)
        sampled = torch.distributions.Categorical(before[None]).sample()
        torch.manual_seed(0)
        learner.reply("")
        learner.learn(advantage)
        assert (chances(learner) - before)[sampled] * advantage > 0
    updates = list(example["train"](learner, env, 2))
    assert [(each["reward"], each["unread"]) for each in updates] == [(0, 3)] * 2
