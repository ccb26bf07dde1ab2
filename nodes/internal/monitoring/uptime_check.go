package monitoring

import (
	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

func uptimeCheck() *lifecycle.Type {
	const table, input = "monitoring/v3/projects.uptimeCheckConfigs", "uptime_check_config"
	return generic.Typed{
		Type: lifecycle.Type{
			Module: "monitoring.stackdriver_uptimecheck",
			Import: []importer.Kind{{NodeType: "StackDriverUpTimeCheckConfig", API: table, Describe: func(d *importer.Describer) {
				if fields.Get(d.Live, "httpCheck.authInfo") != nil || fields.Get(d.Live, "httpCheck.maskHeaders") == true {
					d.WarnOfSecret("its password or masked headers")
					d.Omit("httpCheck.authInfo.password", "httpCheck.headers")
				}
				d.Set(input, d.Body())
			}}},
		},
		Table: table, Parent: projectOf, Name: standIn, Names: generic.WholeName,
		Fixed:  "monitoredResource resourceGroup syntheticMonitor checkerType httpCheck.requestMethod",
		Filled: "monitoredResource.labels.project_id",
		Fields: func(s *lifecycle.Spec, _ gcp.Ref) object { return generic.AsGiven(s, input, table) },
		Complete: func(s *lifecycle.Spec, body object) {
			s.Hide(fields.String(body, "httpCheck.authInfo.password"))
			for _, header := range fields.As[object](fields.Get(body, "httpCheck.headers")) {
				if fields.Get(body, "httpCheck.maskHeaders") == true {
					s.Hide(fields.Text(header))
				}
			}
		},
		Adapt: func(_ *generic.API, conventions *mutation.Conventions) {
			conventions.Rules.WriteOnly = []string{"httpCheck.authInfo.password", "httpCheck.headers"} // they may read back masked
		},
		Tune: func(_ *lifecycle.Spec, api generic.API, kind *lifecycle.Kind) {
			kind.Updates[0].Send = func(e lifecycle.Edit) []gcp.Request { return api.Update(withUsualPort(e)) }
			kind.CreateFirst = true // GCP does not delete one that an alert policy uses
		},
	}.Build()
}

// withUsualPort lets a port that GCP chose follow the protocol, as it does for a new check.
func withUsualPort(e lifecycle.Edit) lifecycle.Edit {
	const port, secure = "httpCheck.port", "httpCheck.useSsl"
	usual := func(check object) float64 {
		return map[bool]float64{false: 80, true: 443}[fields.Get(check, secure) == true]
	}
	if fields.Get(e.Wanted, port) == nil && e.Next["httpCheck"] != nil && usual(e.Live) != usual(e.Next) && fields.Same(fields.Get(e.Live, port), usual(e.Live)) {
		e.Changes = append(e.Changes, fields.Change{Path: fields.Path{{Name: "httpCheck"}, {Name: "port"}}, New: usual(e.Next)})
		e.Next = fields.Apply(e.Next, e.Changes)
	}
	return e
}
