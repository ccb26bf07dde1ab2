// Package logging holds the node types of Cloud Logging.
package logging

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

type object = lifecycle.Object

var aboveProjects = []string{"folders", "organizations", "billingAccounts"}

// Types returns them.
func Types() []*lifecycle.Type {
	sink := described("logging.sink", sinks, "log_sink", aboveProjects...)
	sink.Tune, sink.Review, sink.Finish = tuneSink, reviewWriter, giveOwnWriter
	metric := described("logging.project_metrics", "logging/v2/projects.metrics", "log_metric")
	metric.Precious, metric.Fixed, metric.Judge = true, "metricDescriptor.metricKind metricDescriptor.valueType", judgeLabels
	exclusion := described("logging.exclusion", "logging/v2/exclusions", "log_exclusion", aboveProjects...)
	return []*lifecycle.Type{sink.Build(), exclusion.Build(), metric.Build()}
}

// described returns a type whose whole body, its name included, is in one input. It lies in a project, or in one of the others.
func described(module, table, input string, others ...string) generic.Typed {
	named := generic.Named(`[^/].{0,99}`, "at most 100 characters", generic.ByInstance)
	var imported []importer.Kind
	for _, within := range append([]string{""}, others...) {
		scope := cmp.Or(within, "projects")
		nodeType := "Logging." + strings.ToUpper(scope[:1]) + scope[1:] + "." + table[strings.LastIndexAny(table, "/.")+1:]
		imported = append(imported, importer.Kind{NodeType: nodeType, API: table, Within: within, Describe: func(d *importer.Describer) {
			parent, _, _ := d.Ref.Split()
			d.Omit("metricDescriptor.name", "metricDescriptor.type", "metricDescriptor.description")
			d.Properties = object{"parent": parent.Relative(), input: fields.Merge(d.Body(), object{"name": d.Name()})}
			d.Set("unique_writer_identity", hasOwnWriter(d.Live))
		}})
	}
	return generic.Typed{
		Type:  lifecycle.Type{Module: module, Aliases: map[string]string{module + ".update": "create"}, Import: imported},
		Table: table, Names: generic.WholeName, Parent: parentOf,
		Name:   func(s *lifecycle.Spec, given string) string { return named(s, cmp.Or(given, s.Text(input+".name"))) },
		Fields: func(s *lifecycle.Spec, _ gcp.Ref) object { return generic.AsGiven(s, input, table) },
		Complete: func(s *lifecycle.Spec, body object) {
			schema := generic.Find(table).Kind.Schema()
			for _, name := range []string{"destination", "filter"} {
				if field, _ := schema.Field(name); field.Required && body[name] == nil && s.Known("additional_settings") {
					s.Errorf(input, "%s needs a %s", input, name)
				}
			}
		},
	}
}

var validParent = lazy.Compile(`^(project|folder|organization|billingAccount)s/[^/]+$`)

func parentOf(s *lifecycle.Spec) string {
	parent := cmp.Or(s.Text("parent"), generic.Project(s))
	match, declared := validParent.FindStringSubmatch(parent), cmp.Or(s.Text("sink_type"), s.Text("exclusion_type"))
	if match == nil && s.Has("parent") {
		s.Errorf("parent", "%q is not a parent, which starts with projects/, folders/, organizations/ or billingAccounts/", parent)
		return fields.Unknown
	} else if match != nil && declared != "" && fields.Known(declared) && !strings.EqualFold(declared, match[1]) {
		s.Warnf("parent", "the type says %s, and parent is %s; parent decides", declared, parent)
	}
	return parent
}

// judgeLabels lets a metric gain labels, but neither lose one nor change its type.
func judgeLabels(change fields.Change, live, want object) lifecycle.Verdict {
	const labels = "metricDescriptor.labels"
	lost := func(label object) bool {
		kept := fields.Find(want, labels, "key", fields.String(label, "key"))
		return kept == nil || cmp.Or(kept["valueType"], "STRING") != cmp.Or(label["valueType"], "STRING")
	}
	touched := fields.Under(labels, change.Path.Pattern()) || fields.Under(change.Path.Pattern(), labels)
	return lifecycle.Verdict{Replace: touched && slices.ContainsFunc(fields.Objects(live, labels), lost)}
}
