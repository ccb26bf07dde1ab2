package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/compute"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/generic"
)

// A FaultKind is a way for a request to go wrong.
type FaultKind string

// The kinds of fault. docs/sandbox.md describes each.
const (
	Unauthenticated FaultKind = "401"
	Permission      FaultKind = "permission"
	RateLimit       FaultKind = "rate-limit"
	APIDisabled     FaultKind = "api-disabled"
	TooManyRequests FaultKind = "429"
	InternalError   FaultKind = "500"
	BadGateway      FaultKind = "502"
	Unavailable     FaultKind = "503"
	NotReady        FaultKind = "not-ready"
	Busy            FaultKind = "busy"
	Reset           FaultKind = "reset"
	DropReply       FaultKind = "drop-reply"
	ErrorAfter      FaultKind = "error-after"
	Flaky           FaultKind = "flaky"
	StockOut        FaultKind = core.StockOut
	Quota           FaultKind = core.QuotaFault
	Slow            FaultKind = "slow"
	HoldBefore      FaultKind = "hold-before"
	HoldAfter       FaultKind = "hold-after"
)

var (
	faultKinds = []FaultKind{
		Unauthenticated, Permission, RateLimit, APIDisabled, TooManyRequests, InternalError, BadGateway, Unavailable,
		NotReady, Busy, Reset, DropReply, ErrorAfter, Flaky, StockOut, Quota, Slow, HoldBefore, HoldAfter,
	}
	// flakyKinds are those that a client should survive by retrying.
	flakyKinds = []FaultKind{RateLimit, TooManyRequests, InternalError, BadGateway, Unavailable, Reset, DropReply, ErrorAfter}
)

// A Fault hits the requests that match all of its conditions.
type Fault struct {
	Kind FaultKind

	Method    string // an HTTP method
	Path      string // a regular expression, searched for in the URL's path
	Call      string // a regular expression, searched for in the method's name, such as compute.instances.insert
	Mutations bool   // only requests that ask for a change

	Skip        int           // how many matching requests to let through first
	Count       int           // how many to hit; 0 for no end
	Probability float64       // the chance for each; 0 means 1
	Delay       time.Duration // what Slow adds to the latency
}

// ParseFault reads KIND[,KEY=VALUE]..., such as "503,p=0.2" or "stock-out,n=1,path=us-east1-b".
// The keys are p, n, skip, method, path, call and delay; "mutations" stands alone.
func ParseFault(spec string) (Fault, error) {
	parts := strings.Split(strings.TrimSpace(spec), ",")
	f := Fault{Kind: FaultKind(parts[0])}
	for _, part := range parts[1:] {
		if err := f.set(part); err != nil {
			return Fault{}, fmt.Errorf("fault %q: %w", spec, err)
		}
	}
	if _, _, err := f.compile(); err != nil {
		return Fault{}, fmt.Errorf("fault %q: %w", spec, err)
	}
	return f, nil
}

func (f *Fault) set(setting string) (err error) {
	switch key, value, _ := strings.Cut(setting, "="); key {
	case "p":
		if f.Probability, err = strconv.ParseFloat(value, 64); err != nil || f.Probability == 0 {
			return errors.New("p must be a number above 0 and at most 1")
		}
	case "n":
		if f.Count, err = strconv.Atoi(value); err != nil || f.Count == 0 {
			return errors.New("n must be a whole number above 0")
		}
	case "skip":
		if f.Skip, err = strconv.Atoi(value); err != nil {
			return errors.New("skip must be a whole number")
		}
	case "delay":
		if f.Delay, err = time.ParseDuration(value); err != nil {
			return errors.New("delay must be a duration such as 5s")
		}
	case "method":
		f.Method = strings.ToUpper(value)
	case "path":
		f.Path = value
	case "call":
		f.Call = value
	case "mutations":
		f.Mutations = value != "false"
	default:
		return oneOf("setting", key, []string{"p", "n", "skip", "method", "path", "call", "mutations", "delay"})
	}
	return nil
}

func (f Fault) compile() (path, call *regexp.Regexp, err error) {
	switch inRange := f.Probability >= 0 && f.Probability <= 1; {
	case !inRange:
		return nil, nil, errors.New("p must be a number above 0 and at most 1")
	case f.Count < 0 || f.Skip < 0 || f.Delay < 0:
		return nil, nil, errors.New("n, skip and delay cannot be negative")
	case (f.Kind == Slow) != (f.Delay > 0):
		return nil, nil, errors.New("slow and delay go together, as in slow,delay=5s")
	}
	path, pathErr := regexp.Compile(f.Path)
	call, callErr := regexp.Compile(f.Call)
	return path, call, errors.Join(oneOf("kind", f.Kind, faultKinds), pathErr, callErr)
}

// failure is the error that a kind of fault gives to a call.
func (k FaultKind) failure(c *core.Call, r Request) *core.Error {
	project := c.Project()
	_, target, _ := strings.Cut(r.Path, "/"+c.Method.Document.Version+"/")
	switch k {
	case Unauthenticated:
		return unauthenticated()
	case Permission:
		permission := strings.Replace(c.Method.ID, ".insert", ".create", 1)
		return core.Errorf(http.StatusForbidden, "forbidden", "Required '%s' permission for '%s'", permission, target)
	case RateLimit:
		return core.RateLimited("RATE_LIMIT_EXCEEDED", "Rate Limit Exceeded")
	case APIDisabled:
		return core.Errorf(http.StatusForbidden, "accessNotConfigured", "%s API has not been used in project %s before or it is disabled. Enable %s.googleapis.com, then retry.",
			cmp.Or(findAPI(c.Method.API()).Title, c.Method.API()), project, c.Method.API()).WithDetail("usageLimits", "SERVICE_DISABLED")
	case TooManyRequests:
		return core.Errorf(http.StatusTooManyRequests, "rateLimitExceeded", "Too many requests.")
	case InternalError:
		return core.Errorf(http.StatusInternalServerError, "internalError", "Internal error. Please try again.")
	case BadGateway:
		return core.Errorf(http.StatusBadGateway, "badGateway", "The server met a temporary error.")
	case NotReady:
		return core.NotReady(target)
	case Busy:
		if findAPI(c.Method.API()).Name == core.OtherAPIs {
			return generic.Busy(c.Method.API(), target)
		}
		return compute.RoutingBusy("route")
	}
	return core.Errorf(http.StatusServiceUnavailable, "backendError", "The service is currently unavailable.")
}
