// Package core is what the sandbox's APIs share: the store and its journal, calls, operations, errors and paging.
// It knows no API. Each one implements Service in a package of its own.
package core

import "github.com/gcp-provision/gcp-provision/internal/apispec"

// An API describes one of Google's APIs to the server.
type API struct {
	Name        string   // as in package apispec, and the first segment of its URLs
	Title       string   // such as Cloud DNS
	Prefixes    []string // how the paths of its stored resources begin
	Quotas      []string // the metrics that Config.Quotas can limit
	Batches     bool     // it takes requests at /batch/NAME/v1
	NoRateLimit bool

	// IsPublicProject, if set, picks out Google's own projects, which are never created.
	IsPublicProject func(project string) bool
	// Admit, if set, sees the calls of every API first, in a transaction of its own. It can refuse one, or change its Params.
	Admit func(*Cloud, *Call) error
	// New gives its service for one cloud.
	New func(*Cloud) Service
}

// OtherAPIs is the Name of the API that stands for all those that have no service of their own.
const OtherAPIs = "*"

// A Service emulates one API. Embed Defaults, and write Serve and whatever else the API needs.
type Service interface {
	// These run within a transaction.

	// Serve answers a call whose query and body have been checked, with a JSON value or a RawReply.
	Serve(*Call) (any, error)
	// InitProject adds what a new project starts with.
	InitProject(project string) error
	// View gives one of its resources as clients see it.
	View(*Resource) any
	// Finish carries out the Work of its unfinished operation at that path, and stores it without the Work or removes it.
	Finish(path string)

	// These run outside any transaction, so they must not use the store.

	// Mutates tells whether a method that is not a GET asks for a change.
	Mutates(*apispec.Method) bool
	// WaitsFor gives the path of the operation that must end before the call is served, if any.
	WaitsFor(*Call) string
	// IgnoresBadEnum tells whether the API drops an unknown value of that field instead of refusing it.
	IgnoresBadEnum(field string) bool
	// Redact gives the call's raw body without what the request log must not keep.
	Redact(*Call) []byte
	// OperationFailure gives the error that StockOut or QuotaFault puts in the call's operation, or nil if it does not apply.
	OperationFailure(c *Call, fault string) *Error
}

// The faults that make an operation fail.
const (
	StockOut   = "stock-out"
	QuotaFault = "quota"
)

// Defaults is a Service that implements no method of its API.
type Defaults struct{}

// Serve answers 501.
func (Defaults) Serve(c *Call) (any, error) { return nil, Unimplemented(c.Method.ID) }

// InitProject adds nothing.
func (Defaults) InitProject(string) error { return nil }

// View gives the stored body.
func (Defaults) View(r *Resource) any { return r.Body }

// Finish does nothing.
func (Defaults) Finish(string) {}

// Mutates is true except for testIamPermissions.
func (Defaults) Mutates(m *apispec.Method) bool {
	return m.Verb() != "testIamPermissions" && m.Verb() != "getIamPolicy"
}

// WaitsFor names no operation.
func (Defaults) WaitsFor(*Call) string { return "" }

// IgnoresBadEnum is false.
func (Defaults) IgnoresBadEnum(string) bool { return false }

// Redact hides nothing.
func (Defaults) Redact(c *Call) []byte { return c.Raw }

// OperationFailure applies to no call.
func (Defaults) OperationFailure(*Call, string) *Error { return nil }
