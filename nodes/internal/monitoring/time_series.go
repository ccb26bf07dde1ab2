package monitoring

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/apikind"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

func timeSeries() *lifecycle.Type {
	const mostSeries = 200
	return lifecycle.Action{
		Module: "monitoring.stackdriver_timeseries",
		Describe: func(s *lifecycle.Spec) object {
			body := s.Conform("time_series", s.Map("time_series"), apikind.SchemaNamed("monitoring/v3.CreateTimeSeriesRequest"))
			if count := len(fields.List(body["timeSeries"])); (count == 0 || count > mostSeries) && !s.External() {
				s.Errorf("time_series", "time_series needs the key timeSeries, with 1 to %d series", mostSeries)
			}
			return object{"to": projectOf(s), "request": body}
		},
		Run: func(ctx context.Context, r *lifecycle.Run, described object, interrupted bool) (object, error) {
			client, err := r.Client()
			if err != nil {
				return nil, err
			}
			err = client.Do(ctx, gcp.Request{
				Method: http.MethodPost, Path: "//monitoring.googleapis.com/v3/" + fields.String(described, "to") + "/timeSeries", Body: fields.As[object](described["request"]),
			})
			// GCP refuses a point that it has already.
			switch {
			case !errors.Is(err, gcp.ErrRejected):
				return nil, err
			case interrupted || gcp.Answered(err).Repeated:
				r.Host.Log(plugin.LevelWarning, "an interrupted request seems to have written the points, since its repeat was refused: "+err.Error())
			case strings.Contains(err.Error(), "must be written in order"): // no later install could do better
				r.Host.Log(plugin.LevelWarning, "a point is left out, since its series has that one or a later one already: "+err.Error())
			default:
				return nil, err
			}
			return nil, nil
		},
	}.Type()
}
