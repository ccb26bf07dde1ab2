package workflows

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

const pair = `node_templates:
  db: {type: Thing}
  app: {type: Thing, relationships: [{type: uses, target: db}]}
`

func TestOperationsRunInCloudifysOrder(t *testing.T) {
	p := newProbed(t, pair)
	p.install()
	p.expect("db create, db configure, db start, " +
		"app create, app preconfigure db, app configure, app postconfigure db, app start, app establish db")
	p.Converged("b.yaml")
	p.expect("")
	p.Uninstall()
	p.expect("app stop, app unlink db, app delete, db stop, db delete")
}

func TestAnInstanceWaitsOnlyForItsOwnDependencies(t *testing.T) {
	p := newProbed(t, pair+"  slow: {type: Thing}\n")
	appStarted := make(chan struct{})
	p.on(func(_ context.Context, c call) answer {
		switch c.String() {
		case "slow create":
			<-appStarted
		case "app establish db":
			close(appStarted)
		}
		return answer{}
	})
	p.install()
	p.expect("db start, app start, slow start", "start")
}

func TestAFailureLetsUnrelatedWorkEndAndIsResumed(t *testing.T) {
	p := newProbed(t, pair+"  other: {type: Thing}\n")
	p.failing("db configure")
	p.Fail([]string{"install", "b.yaml"}, `node "db"`, "configure: it broke", "1 done, 1 failed, 1 not started", "Not started: app_")
	p.expect("other start", "start")
	for node, want := range map[string]string{"db": "configuring", "app": "uninitialized", "other": "started"} {
		if got := p.Status(node)[0].State; got != want {
			t.Errorf("%s is %s, want %s", node, got, want)
		}
	}
	p.failing()
	p.install()
	p.expect("db configure, app create, app configure", "create", "configure")
}

func TestUninstallSkipsWhatNeverBegan(t *testing.T) {
	p := newProbed(t, pair)
	p.failing("db configure")
	p.Fail([]string{"install", "b.yaml"})
	p.take()
	p.Uninstall()
	p.expect("db delete")
}

func TestRollbackRemovesOnlyWhatTheRunMade(t *testing.T) {
	p := newProbed(t, "node_templates:\n  db: {type: Thing}\n")
	p.install()
	p.take()
	p.edit(pair)
	p.failing("app start")
	p.Fail([]string{"install", "b.yaml", "--rollback"}, "Rolled back")
	p.expect("app unlink db, app delete", "unlink", "delete")
	if left := p.Status(); len(left) != 1 || left[0].Node != "db" {
		t.Errorf("the state holds %+v, want db alone", left)
	}
}

func TestIgnoreFailureGoesOn(t *testing.T) {
	p := newProbed(t, pair)
	p.install()
	p.take()
	p.failing("app stop")
	p.Fail([]string{"uninstall"}, "stop: it broke")
	p.expect("app stop")
	p.Uninstall("--ignore-failure")
	p.expect("app stop, app unlink db, app delete, db stop, db delete")
}

func TestInstallRestoresWhatAFailedUninstallUndid(t *testing.T) {
	p := newProbed(t, pair)
	p.install()
	p.failing("app unlink db")
	p.Fail([]string{"uninstall"})
	p.take()
	p.install()
	p.expect("app preconfigure db, app postconfigure db, app start, app establish db")
}

func TestRetriesAndTimeouts(t *testing.T) {
	p := newProbed(t, `node_templates:
  flaky:
    type: Thing
    interfaces:
      cloudify.interfaces.lifecycle:
        create: {max_retries: 2, retry_interval: 0}
        start: {timeout: 1}
`)
	p.on(func(context.Context, call) answer { return answer{Failure: "not yet", Retryable: true} })
	p.Fail([]string{"install", "b.yaml"}, "create: not yet")
	p.expect("flaky create, flaky create, flaky create")

	p.on(func(ctx context.Context, c call) answer {
		if c.Operation == "start" {
			<-ctx.Done()
		}
		return answer{}
	})
	p.Fail([]string{"install", "b.yaml"}, "start: it did not end within its timeout of 1s", "1 failed")
	p.expect("flaky create, flaky configure, flaky start")
}

func TestGetAttributeOrdersNodesAndCarriesChanges(t *testing.T) {
	e2e.NeedLong(t)
	p := newProbed(t, `inputs: {version: {default: one}}
node_templates:
  reader: {type: Thing, properties: {value: {concat: [got-, {get_attribute: [writer, made]}]}}}
  writer: {type: Thing, properties: {value: {get_input: version}}}
outputs: {seen: {value: {get_attribute: [reader, made]}}}
`)
	p.on(func(_ context.Context, c call) answer {
		if c.Operation != "create" {
			return answer{}
		}
		return answer{Attributes: map[string]any{"made": c.Inputs["value"]}}
	})
	if got := p.install().Stdout; got != "seen: got-one\n" {
		t.Errorf("the outputs are %q", got)
	}
	p.expect("writer create, reader create", "create")

	plan := p.Plan("b.yaml", "-i", "version=two")
	if len(plan) != 2 || plan[0].Fields[0].New != "two" || !plan[1].Fields[0].Unknown {
		t.Errorf("the plan is %+v", plan)
	}
	if got := p.install("-i", "version=two").Stdout; got != "seen: got-two\n" {
		t.Errorf("the outputs are %q", got)
	}
	p.expect("writer create, reader create")
	p.Uninstall()
	p.expect("reader delete, writer delete", "delete")
}

func TestALifecycleDependencyWaitsForOneOperation(t *testing.T) {
	p := newProbed(t, `node_templates:
  db: {type: Thing}
  app:
    type: Thing
    relationships:
      - {type: cloudify.relationships.depends_on_lifecycle_operation, target: db, properties: {operation: create}}
`)
	appStarted := make(chan struct{})
	p.on(func(_ context.Context, c call) answer {
		switch c.String() {
		case "db configure":
			<-appStarted
		case "app start":
			close(appStarted)
		}
		return answer{}
	})
	p.install()
	p.expect("db create, app create, app start, db start", "create", "start")
}

func TestParallelCapsOperations(t *testing.T) {
	p := newProbed(t, "node_templates:\n  many: {type: Thing, instances: {deploy: 20}}\n")
	var running atomic.Int32
	all := make(chan struct{})
	p.on(func(context.Context, call) answer {
		defer running.Add(-1)
		if now := running.Add(1); now > 2 {
			t.Errorf("%d operations run at once", now)
		}
		return answer{}
	})
	p.install("--parallel", "2")
	// With no cap, each delete can wait for all the others.
	p.on(func(_ context.Context, c call) answer {
		if c.Operation == "delete" && running.Add(1) == 20 {
			close(all)
		}
		if c.Operation == "delete" {
			<-all
		}
		return answer{}
	})
	p.Uninstall()
}

func TestAKilledPluginIsStartedAgain(t *testing.T) {
	p := newProbed(t, pair)
	var killed atomic.Bool
	p.on(func(ctx context.Context, c call) answer {
		if c.String() == "app configure" && !killed.Swap(true) {
			if err := syscall.Kill(c.Process, syscall.SIGKILL); err != nil {
				t.Error(err)
			}
			<-ctx.Done()
		}
		return answer{}
	})
	p.install()
	p.expect("db configure, app configure, app configure", "configure")
}

func TestARemovedNodeGoesTheWayItCame(t *testing.T) {
	p := newProbed(t, strings.Replace(pair, "db: {type: Thing}", "db: {type: Thing, properties: {value: old}}", 1))
	p.install()
	p.take()
	p.edit("node_templates:\n  app: {type: Thing}\n")
	p.install()
	calls := p.take()
	if got := fmt.Sprint(calls); got != "[app unlink db db stop db delete]" || calls[2].Inputs["value"] != "old" {
		t.Errorf("the calls were %s, the last with %v", got, calls[len(calls)-1].Inputs)
	}
	p.Converged("b.yaml")
}

func TestReplacingAHostReinstallsItsContentsAndLinks(t *testing.T) {
	e2e.NeedLong(t)
	p := newProbed(t, `node_templates:
  vm: {type: Host}
  app: {type: Thing, relationships: [{type: cloudify.relationships.contained_in, target: vm}]}
  client: {type: Thing, relationships: [{type: uses, target: app}]}
`)
	p.install()
	before := p.Status("vm")[0].ID
	p.take()
	p.install("--replace", "vm")
	p.expect("client unlink app, app delete, vm delete, vm create, app create, client establish app", "create", "delete", "unlink", "establish")
	if after := p.Status("vm")[0].ID; after != before {
		t.Errorf("the instance's id changed from %s to %s", before, after)
	}
	p.Converged("b.yaml")
}

func TestChangesOutsideTheSandboxNeedConsent(t *testing.T) {
	p := newProbed(t, pair)
	p.Flags = nil
	p.Fail([]string{"install", "b.yaml"}, "+ create db", "add --yes")
	p.expect("")
	p.install("--yes")
	p.install()
	p.Fail([]string{"uninstall"}, "- delete db_", "add --yes")
	p.Uninstall("--yes")
}

func TestAnUnrelatedBlueprintIsRefused(t *testing.T) {
	e2e.NeedLong(t)
	p := newProbed(t, pair)
	p.install()
	p.take()
	p.edit("node_templates:\n  stranger: {type: Thing}\n")
	p.Fail([]string{"install", "b.yaml"}, "no node in common", "-d NAME")
	p.expect("")
	p.install("-d", "other")
	var listed any
	p.JSON(&listed, "list")
	e2e.Expect(t, listed, "deployments.name=default.instances", "2")
	e2e.Expect(t, listed, "deployments.name=other.instances", "1")
}

func TestAChangeInFlightIsSettledWithThePresentCredentials(t *testing.T) {
	p := newProbed(t, `inputs: {token: {hidden: true}}
node_templates:
  db: {type: Thing, properties: {value: {token: {get_input: token}}}}
`)
	p.on(func(context.Context, call) answer {
		return answer{Failure: "the token has expired", Pending: new(true)}
	})
	p.Fail([]string{"install", "b.yaml", "-i", "token=expired-token"})
	p.take()
	p.on(func(context.Context, call) answer { return answer{Pending: new(false)} })
	p.install("-i", "token=present-token")
	e2e.Expect(t, p.take("create")[0].Inputs, "value.token", "present-token")
}

func TestARemovedNodeGoesWithItsOwnValuesAndThePresentCredentials(t *testing.T) {
	const stays = `inputs: {database: {hidden: true}, word: {hidden: true}}
node_templates:
  stays: {type: Thing}
`
	p := newProbed(t, stays+`  goes:
    type: Thing
    interfaces:
      cloudify.interfaces.lifecycle:
        delete: {inputs: {database: {get_input: database}, admin_password: {get_input: word}}}
`)
	p.install("-i", "database=first-database", "-i", "word=first-word")
	p.edit(stays)
	p.install("-i", "database=second-database", "-i", "word=second-word")
	inputs := p.take("delete")[0].Inputs
	e2e.Expect(t, inputs, "database", "first-database")
	e2e.Expect(t, inputs, "admin_password", "second-word")
}
