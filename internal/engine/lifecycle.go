package engine

import (
	"slices"
	"strings"
)

// Cloudify's names for the operations that the engine calls itself.
const (
	lifecycle    = "cloudify.interfaces.lifecycle."
	validation   = "cloudify.interfaces.validation."
	monitoring   = "cloudify.interfaces.monitoring."
	relationship = "cloudify.interfaces.relationship_lifecycle."

	opStart       = lifecycle + "start"
	opStop        = lifecycle + "stop"
	opDelete      = lifecycle + "delete"
	opHeal        = lifecycle + "heal"
	opCheckStatus = validation + "check_status"
	opEstablish   = relationship + "establish"
	opUnlink      = relationship + "unlink"
)

// Cloudify's names for the states of an instance.
const (
	uninitialized = "uninitialized"
	starting      = "starting"
	started       = "started"
	stopping      = "stopping"
	stopped       = "stopped"
	deleting      = "deleting"
)

// stage is one step in the order of install or uninstall.
type stage struct {
	operation string
	// onLinks runs the operation on each relationship, not on the instance.
	onLinks bool
	// during and after are the instance's state around the stage.
	during, after string
	// service marks the stages that start an instance, and those that stop it.
	service bool
}

var installStages = []stage{
	{operation: validation + "create", during: "initializing", after: "initializing"},
	{operation: lifecycle + "precreate", during: "initializing", after: "initializing"},
	{operation: lifecycle + "create", during: "creating", after: "created"},
	{operation: relationship + "preconfigure", onLinks: true, during: "configuring"},
	{operation: lifecycle + "configure", during: "configuring", after: "configured"},
	{operation: relationship + "postconfigure", onLinks: true, during: "configured"},
	{operation: opStart, during: starting, after: starting, service: true},
	{operation: lifecycle + "poststart", during: starting, after: starting, service: true},
	{operation: monitoring + "start", during: starting, after: starting, service: true},
	{operation: opEstablish, onLinks: true, during: starting},
}

var uninstallStages = []stage{
	{operation: validation + "delete", during: stopping, after: stopping, service: true},
	{operation: monitoring + "stop", during: stopping, after: stopping, service: true},
	{operation: lifecycle + "prestop", during: stopping, after: stopping, service: true},
	{operation: opStop, during: stopping, after: stopped, service: true},
	{operation: opUnlink, onLinks: true},
	{operation: opDelete, during: deleting, after: deleting},
	{operation: lifecycle + "postdelete", during: deleting, after: deleting},
}

var allStages = slices.Concat(installStages, uninstallStages)

var healOperations = []string{lifecycle + "preheal", opHeal, lifecycle + "postheal"}

// stageIndex returns the index of an operation among stages, or -1.
func stageIndex(stages []stage, operation string) int {
	return slices.IndexFunc(stages, func(s stage) bool { return s.operation == operation })
}

func startsService(operation string) bool {
	i := stageIndex(installStages, operation)
	return i >= 0 && installStages[i].service
}

// shortName is an operation's name as people say it.
func shortName(operation string) string {
	for _, prefix := range []string{lifecycle, relationship, "cloudify.interfaces."} {
		if short, found := strings.CutPrefix(operation, prefix); found {
			return short
		}
	}
	return operation
}

// following lists the tasks that come after an operation of an instance, for as
// long as they all go to its plugin.
func following(b binding, stages []stage, remaining func(binding) bool) []string {
	var tasks []string
	for _, stage := range stages[stageIndex(stages, b.name)+1:] {
		next := b.instance.subject().bind(stage.operation)
		if stage.onLinks {
			for _, l := range b.instance.links {
				next = append(next, l.subject().bind(stage.operation)...)
			}
		}
		for _, n := range next {
			if n.pluginID() != b.pluginID() {
				return tasks
			}
			if n.link == nil && remaining(n) {
				tasks = append(tasks, n.declared.Task)
			}
		}
	}
	return tasks
}
