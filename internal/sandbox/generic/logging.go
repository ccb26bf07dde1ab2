package generic

import (
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

const (
	sharedWriter = "serviceAccount:cloud-logs@system.gserviceaccount.com"
	userMetrics  = "logging.googleapis.com/user/"
)

func init() {
	ids := lazy.Compile(`^([a-zA-Z0-9][-\w.]{0,99}|_Default|_Required)$`)
	conducts["logging/v2.LogSink"] = conduct{
		ids: ids, required: []string{"destination"}, defaultMask: "destination,filter,includeChildren", admit: addBuiltInSinks, prepare: prepareSink,
		beforeDelete: func(_ *call, r *core.Resource) error {
			return need(r.Maker == "", "The sink %s cannot be deleted.", idOf(r.Path))
		},
	}
	conducts["logging/v2.LogExclusion"] = conduct{
		ids: ids, required: []string{"filter"},
		prepare: func(c *call, key string, _, old object) error {
			others := slices.DeleteFunc(c.All(c.listKey()), func(other string) bool { return parentOf(other) != parentOf(key) })
			return need(old != nil || len(others) < 10, "A resource can have at most 10 exclusions.")
		},
	}
	conducts["logging/v2.LogMetric"] = conduct{
		required: []string{"filter"}, upserts: true, prepare: prepareMetric,
		defaults: parse(`{"metricDescriptor": {"metricKind": "DELTA", "valueType": "INT64", "unit": "1"}}`),
		fixed:    []string{"metricDescriptor.metricKind", "metricDescriptor.valueType"},
	}
}

func addBuiltInSinks(c *call) error {
	for name, negation := range map[string]string{"_Required": "", "_Default": "NOT "} {
		if key := c.container() + "/" + name; c.Lookup(key) == nil {
			body := object{
				"name": name, "resourceName": nameOf(key), "filter": negation + `LOG_ID("cloudaudit.googleapis.com/activity")`,
				"destination": "logging.googleapis.com/" + nameOf(parentOf(key)) + "/locations/global/buckets/" + name,
			}
			if err := c.store(key, body, core.BySandbox); err != nil {
				return err
			}
		}
	}
	return nil
}

func prepareSink(c *call, key string, body, old object) error {
	owner, writer := segmentsOf(key), old.Str("writerIdentity")
	switch {
	case strings.HasPrefix(idOf(key), "_"):
		return need(idOf(key) != "_Required", "The sink _Required cannot be changed.")
	case c.Query.Get("customWriterIdentity") != "":
		body["writerIdentity"] = c.Query.Get("customWriterIdentity")
	case c.flag("uniqueWriterIdentity") || owner[0] != "projects":
		if writer == "" || writer == sharedWriter {
			body["writerIdentity"] = "serviceAccount:service-" + core.ProjectNumber(owner[1]) + "@gcp-sa-logging" + accountDomain
		}
	case writer != "" && writer != sharedWriter:
		return invalid("The sink has a unique writer identity, so uniqueWriterIdentity must be true.")
	default:
		body["writerIdentity"] = sharedWriter
	}
	return nil
}

func prepareMetric(c *call, _ string, body, old object) error {
	descriptor, typ := body.Obj("metricDescriptor"), userMetrics+body.Str("name")
	descriptor.Merge(object{"name": "projects/" + c.Project() + "/metricDescriptors/" + typ, "type": typ, "description": body["description"]})
	for _, label := range old.Objects("metricDescriptor.labels") {
		if !slices.ContainsFunc(descriptor.Objects("labels"), func(l object) bool { return l["key"] == label["key"] && l["valueType"] == label["valueType"] }) {
			return invalid("The label '%s' cannot be removed, nor its type changed.", label["key"])
		}
	}
	return nil
}
