"""Generated data, values that are read, sub-flows and proposals: for an agent, and for a script."""

import replay
from replay.runner import current_test
from replay.scenario.load import load_scenario
from tests.record.notes import APP
from tests.studio.greeter import Greeter


def test_generated_and_read_values_replay_with_other_data(serve, root):
    agent = serve(app := Greeter(), app=APP)
    agent.do("start", name="flow")
    agent.do("remember", name="address", generate="email")
    assert "there are: address" in agent.refused("act", action="type", target="{id: email}", variable="other")
    agent.do("act", action="type", target="{id: email}", variable="address")
    agent.tap("Open notes")
    assert "Hello ${address}" in agent.do("assert", check="text", target="{id: hello}")
    assert "Otter" in agent.do("remember", name="code", target=agent.reference("Otter"))
    agent.do("act", action="type", target="{id: answer}", variable="code")
    assert "equals: Otter" in agent.do("assert", check="text", target="{id: code}"), "it is not compared with itself"
    agent.do("assert", check="text", target="{id: answer}", variable="code")
    agent.do("save")
    agent.do("run", name="flow")
    assert len(set(app.greeted)) == 2
    assert not any(app.greeted[0] in path.read_text() for path in root.rglob("*.yaml"))


def test_a_sub_flow_is_one_step_and_a_changed_outcome_is_explained_and_proposed(serve, root):
    (root / "scenarios" / "_open.yaml").write_text("steps:\n  - tap: ${button}\n")
    agent = serve(app := Greeter(), app=APP)
    agent.do("start", name="flow")
    assert "cannot run itself" in agent.refused("run_flow", name="flow")
    assert "run: _open.yaml" in agent.do("run_flow", name="_open", arguments={"button": "Open notes"})
    agent.tap("Add milk")
    app._add = lambda name: Greeter._add(app, "nothing")
    recorded = {path: path.read_text() for path in root.rglob("*.yaml")}
    agent.refused("run", name="flow", renew=True)
    listed = agent.do("proposals")
    assert "+ key: Remember nothing" in listed and "replay review" in listed
    assert all(path.read_text() == text for path, text in recorded.items())
    app._add = lambda name: Greeter._add(app, "less")
    assert "Call `explain`" in agent.refused("save", confirm=True)
    assert "Remember less" in agent.do("explain")


def test_a_script_s_generated_and_read_values_become_variables(root, monkeypatch):
    monkeypatch.chdir(root)
    monkeypatch.setattr(current_test, "running_test", None)
    with replay.connect("virtual:small", app="com.example.shop") as android, android.record("flow"):
        android.launch("clear")
        android.type(f"a.{android.generate('email')}", into=replay.Target(id="login_email"))
        android.type(android.read(replay.Target(id="guest")), into=replay.Target(id="login_email"))
    steps = load_scenario(root / "scenarios" / "flow.yaml").steps
    assert (steps[1].into, steps[2].text, steps[3].into, steps[4].text) == ("email", "a.${email}", "guest", "${guest}")
