from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Level(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    LEVEL_DEBUG: _ClassVar[Level]
    LEVEL_INFO: _ClassVar[Level]
    LEVEL_WARNING: _ClassVar[Level]
    LEVEL_ERROR: _ClassVar[Level]

class Phase(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    PHASE_ON_DEMAND: _ClassVar[Phase]
    PHASE_INSTALL: _ClassVar[Phase]
    PHASE_UNINSTALL: _ClassVar[Phase]

class Goal(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    GOAL_CONVERGE: _ClassVar[Goal]
    GOAL_REPLACE: _ClassVar[Goal]
    GOAL_DELETE: _ClassVar[Goal]
    GOAL_OPERATE: _ClassVar[Goal]

class Action(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ACTION_NONE: _ClassVar[Action]
    ACTION_UPDATE: _ClassVar[Action]
    ACTION_CREATE: _ClassVar[Action]
    ACTION_REPLACE: _ClassVar[Action]
    ACTION_DELETE: _ClassVar[Action]
LEVEL_DEBUG: Level
LEVEL_INFO: Level
LEVEL_WARNING: Level
LEVEL_ERROR: Level
PHASE_ON_DEMAND: Phase
PHASE_INSTALL: Phase
PHASE_UNINSTALL: Phase
GOAL_CONVERGE: Goal
GOAL_REPLACE: Goal
GOAL_DELETE: Goal
GOAL_OPERATE: Goal
ACTION_NONE: Action
ACTION_UPDATE: Action
ACTION_CREATE: Action
ACTION_REPLACE: Action
ACTION_DELETE: Action

class Value(_message.Message):
    __slots__ = ("json", "sensitive", "unknown")
    JSON_FIELD_NUMBER: _ClassVar[int]
    SENSITIVE_FIELD_NUMBER: _ClassVar[int]
    UNKNOWN_FIELD_NUMBER: _ClassVar[int]
    json: bytes
    sensitive: _containers.RepeatedCompositeFieldContainer[Path]
    unknown: _containers.RepeatedCompositeFieldContainer[Path]
    def __init__(self, json: _Optional[bytes] = ..., sensitive: _Optional[_Iterable[_Union[Path, _Mapping]]] = ..., unknown: _Optional[_Iterable[_Union[Path, _Mapping]]] = ...) -> None: ...

class Path(_message.Message):
    __slots__ = ("steps",)
    STEPS_FIELD_NUMBER: _ClassVar[int]
    steps: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, steps: _Optional[_Iterable[str]] = ...) -> None: ...

class DescribeRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Description(_message.Message):
    __slots__ = ("name", "version", "schema", "rehearses", "inspects")
    NAME_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    SCHEMA_FIELD_NUMBER: _ClassVar[int]
    REHEARSES_FIELD_NUMBER: _ClassVar[int]
    INSPECTS_FIELD_NUMBER: _ClassVar[int]
    name: str
    version: str
    schema: bytes
    rehearses: bool
    inspects: bool
    def __init__(self, name: _Optional[str] = ..., version: _Optional[str] = ..., schema: _Optional[bytes] = ..., rehearses: bool = ..., inspects: bool = ...) -> None: ...

class Environment(_message.Message):
    __slots__ = ("deployment", "blueprint_dir", "work_dir", "rehearsal", "sandbox_url", "trace")
    DEPLOYMENT_FIELD_NUMBER: _ClassVar[int]
    BLUEPRINT_DIR_FIELD_NUMBER: _ClassVar[int]
    WORK_DIR_FIELD_NUMBER: _ClassVar[int]
    REHEARSAL_FIELD_NUMBER: _ClassVar[int]
    SANDBOX_URL_FIELD_NUMBER: _ClassVar[int]
    TRACE_FIELD_NUMBER: _ClassVar[int]
    deployment: str
    blueprint_dir: str
    work_dir: str
    rehearsal: bool
    sandbox_url: str
    trace: bool
    def __init__(self, deployment: _Optional[str] = ..., blueprint_dir: _Optional[str] = ..., work_dir: _Optional[str] = ..., rehearsal: bool = ..., sandbox_url: _Optional[str] = ..., trace: bool = ...) -> None: ...

class Node(_message.Message):
    __slots__ = ("id", "name", "types", "groups", "properties", "attributes", "open", "memo", "action")
    ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    TYPES_FIELD_NUMBER: _ClassVar[int]
    GROUPS_FIELD_NUMBER: _ClassVar[int]
    PROPERTIES_FIELD_NUMBER: _ClassVar[int]
    ATTRIBUTES_FIELD_NUMBER: _ClassVar[int]
    OPEN_FIELD_NUMBER: _ClassVar[int]
    MEMO_FIELD_NUMBER: _ClassVar[int]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    id: str
    name: str
    types: _containers.RepeatedScalarFieldContainer[str]
    groups: _containers.RepeatedScalarFieldContainer[str]
    properties: Value
    attributes: Value
    open: bool
    memo: Value
    action: Action
    def __init__(self, id: _Optional[str] = ..., name: _Optional[str] = ..., types: _Optional[_Iterable[str]] = ..., groups: _Optional[_Iterable[str]] = ..., properties: _Optional[_Union[Value, _Mapping]] = ..., attributes: _Optional[_Union[Value, _Mapping]] = ..., open: bool = ..., memo: _Optional[_Union[Value, _Mapping]] = ..., action: _Optional[_Union[Action, str]] = ...) -> None: ...

class Operation(_message.Message):
    __slots__ = ("name", "task", "phase", "on_target", "on_host", "inputs")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TASK_FIELD_NUMBER: _ClassVar[int]
    PHASE_FIELD_NUMBER: _ClassVar[int]
    ON_TARGET_FIELD_NUMBER: _ClassVar[int]
    ON_HOST_FIELD_NUMBER: _ClassVar[int]
    INPUTS_FIELD_NUMBER: _ClassVar[int]
    name: str
    task: str
    phase: Phase
    on_target: bool
    on_host: bool
    inputs: Value
    def __init__(self, name: _Optional[str] = ..., task: _Optional[str] = ..., phase: _Optional[_Union[Phase, str]] = ..., on_target: bool = ..., on_host: bool = ..., inputs: _Optional[_Union[Value, _Mapping]] = ...) -> None: ...

class Link(_message.Message):
    __slots__ = ("types", "properties", "operations", "memo", "peer")
    TYPES_FIELD_NUMBER: _ClassVar[int]
    PROPERTIES_FIELD_NUMBER: _ClassVar[int]
    OPERATIONS_FIELD_NUMBER: _ClassVar[int]
    MEMO_FIELD_NUMBER: _ClassVar[int]
    PEER_FIELD_NUMBER: _ClassVar[int]
    types: _containers.RepeatedScalarFieldContainer[str]
    properties: Value
    operations: _containers.RepeatedCompositeFieldContainer[Operation]
    memo: Value
    peer: Node
    def __init__(self, types: _Optional[_Iterable[str]] = ..., properties: _Optional[_Union[Value, _Mapping]] = ..., operations: _Optional[_Iterable[_Union[Operation, _Mapping]]] = ..., memo: _Optional[_Union[Value, _Mapping]] = ..., peer: _Optional[_Union[Node, _Mapping]] = ...) -> None: ...

class Subject(_message.Message):
    __slots__ = ("environment", "settings", "node", "operations", "link", "links", "incoming", "host", "doomed", "generation", "retired", "verbatim", "installed", "defaults", "rolling", "strict", "follows_new", "new_node")
    class DoomedEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    ENVIRONMENT_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    NODE_FIELD_NUMBER: _ClassVar[int]
    OPERATIONS_FIELD_NUMBER: _ClassVar[int]
    LINK_FIELD_NUMBER: _ClassVar[int]
    LINKS_FIELD_NUMBER: _ClassVar[int]
    INCOMING_FIELD_NUMBER: _ClassVar[int]
    HOST_FIELD_NUMBER: _ClassVar[int]
    DOOMED_FIELD_NUMBER: _ClassVar[int]
    GENERATION_FIELD_NUMBER: _ClassVar[int]
    RETIRED_FIELD_NUMBER: _ClassVar[int]
    VERBATIM_FIELD_NUMBER: _ClassVar[int]
    INSTALLED_FIELD_NUMBER: _ClassVar[int]
    DEFAULTS_FIELD_NUMBER: _ClassVar[int]
    ROLLING_FIELD_NUMBER: _ClassVar[int]
    STRICT_FIELD_NUMBER: _ClassVar[int]
    FOLLOWS_NEW_FIELD_NUMBER: _ClassVar[int]
    NEW_NODE_FIELD_NUMBER: _ClassVar[int]
    environment: Environment
    settings: Value
    node: Node
    operations: _containers.RepeatedCompositeFieldContainer[Operation]
    link: Link
    links: _containers.RepeatedCompositeFieldContainer[Link]
    incoming: _containers.RepeatedCompositeFieldContainer[Link]
    host: Node
    doomed: _containers.ScalarMap[str, str]
    generation: int
    retired: _containers.RepeatedScalarFieldContainer[str]
    verbatim: _containers.RepeatedScalarFieldContainer[str]
    installed: bool
    defaults: Value
    rolling: int
    strict: bool
    follows_new: bool
    new_node: bool
    def __init__(self, environment: _Optional[_Union[Environment, _Mapping]] = ..., settings: _Optional[_Union[Value, _Mapping]] = ..., node: _Optional[_Union[Node, _Mapping]] = ..., operations: _Optional[_Iterable[_Union[Operation, _Mapping]]] = ..., link: _Optional[_Union[Link, _Mapping]] = ..., links: _Optional[_Iterable[_Union[Link, _Mapping]]] = ..., incoming: _Optional[_Iterable[_Union[Link, _Mapping]]] = ..., host: _Optional[_Union[Node, _Mapping]] = ..., doomed: _Optional[_Mapping[str, str]] = ..., generation: _Optional[int] = ..., retired: _Optional[_Iterable[str]] = ..., verbatim: _Optional[_Iterable[str]] = ..., installed: bool = ..., defaults: _Optional[_Union[Value, _Mapping]] = ..., rolling: _Optional[int] = ..., strict: bool = ..., follows_new: bool = ..., new_node: bool = ...) -> None: ...

class Diagnostic(_message.Message):
    __slots__ = ("level", "message", "path")
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    level: Level
    message: str
    path: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, level: _Optional[_Union[Level, str]] = ..., message: _Optional[str] = ..., path: _Optional[_Iterable[str]] = ...) -> None: ...

class FieldChange(_message.Message):
    __slots__ = ("path", "old", "new", "drift", "replaces", "reason")
    PATH_FIELD_NUMBER: _ClassVar[int]
    OLD_FIELD_NUMBER: _ClassVar[int]
    NEW_FIELD_NUMBER: _ClassVar[int]
    DRIFT_FIELD_NUMBER: _ClassVar[int]
    REPLACES_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    path: str
    old: Value
    new: Value
    drift: bool
    replaces: bool
    reason: str
    def __init__(self, path: _Optional[str] = ..., old: _Optional[_Union[Value, _Mapping]] = ..., new: _Optional[_Union[Value, _Mapping]] = ..., drift: bool = ..., replaces: bool = ..., reason: _Optional[str] = ...) -> None: ...

class Proposal(_message.Message):
    __slots__ = ("diagnostics", "action", "reason", "fields", "operations", "attributes", "target_attributes", "open", "claim", "clash", "refused", "gone", "create_first", "disruptive", "loses_data", "keeps", "provides", "secrets", "public", "external", "loses_protection", "defaults", "node_defaults", "shared", "requires")
    DIAGNOSTICS_FIELD_NUMBER: _ClassVar[int]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    FIELDS_FIELD_NUMBER: _ClassVar[int]
    OPERATIONS_FIELD_NUMBER: _ClassVar[int]
    ATTRIBUTES_FIELD_NUMBER: _ClassVar[int]
    TARGET_ATTRIBUTES_FIELD_NUMBER: _ClassVar[int]
    OPEN_FIELD_NUMBER: _ClassVar[int]
    CLAIM_FIELD_NUMBER: _ClassVar[int]
    CLASH_FIELD_NUMBER: _ClassVar[int]
    REFUSED_FIELD_NUMBER: _ClassVar[int]
    GONE_FIELD_NUMBER: _ClassVar[int]
    CREATE_FIRST_FIELD_NUMBER: _ClassVar[int]
    DISRUPTIVE_FIELD_NUMBER: _ClassVar[int]
    LOSES_DATA_FIELD_NUMBER: _ClassVar[int]
    KEEPS_FIELD_NUMBER: _ClassVar[int]
    PROVIDES_FIELD_NUMBER: _ClassVar[int]
    SECRETS_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_FIELD_NUMBER: _ClassVar[int]
    EXTERNAL_FIELD_NUMBER: _ClassVar[int]
    LOSES_PROTECTION_FIELD_NUMBER: _ClassVar[int]
    DEFAULTS_FIELD_NUMBER: _ClassVar[int]
    NODE_DEFAULTS_FIELD_NUMBER: _ClassVar[int]
    SHARED_FIELD_NUMBER: _ClassVar[int]
    REQUIRES_FIELD_NUMBER: _ClassVar[int]
    diagnostics: _containers.RepeatedCompositeFieldContainer[Diagnostic]
    action: Action
    reason: str
    fields: _containers.RepeatedCompositeFieldContainer[FieldChange]
    operations: _containers.RepeatedScalarFieldContainer[str]
    attributes: Value
    target_attributes: Value
    open: bool
    claim: str
    clash: str
    refused: str
    gone: bool
    create_first: bool
    disruptive: bool
    loses_data: bool
    keeps: bool
    provides: _containers.RepeatedScalarFieldContainer[str]
    secrets: _containers.RepeatedScalarFieldContainer[str]
    public: _containers.RepeatedScalarFieldContainer[str]
    external: bool
    loses_protection: bool
    defaults: Value
    node_defaults: Value
    shared: Value
    requires: _containers.RepeatedCompositeFieldContainer[Requirement]
    def __init__(self, diagnostics: _Optional[_Iterable[_Union[Diagnostic, _Mapping]]] = ..., action: _Optional[_Union[Action, str]] = ..., reason: _Optional[str] = ..., fields: _Optional[_Iterable[_Union[FieldChange, _Mapping]]] = ..., operations: _Optional[_Iterable[str]] = ..., attributes: _Optional[_Union[Value, _Mapping]] = ..., target_attributes: _Optional[_Union[Value, _Mapping]] = ..., open: bool = ..., claim: _Optional[str] = ..., clash: _Optional[str] = ..., refused: _Optional[str] = ..., gone: bool = ..., create_first: bool = ..., disruptive: bool = ..., loses_data: bool = ..., keeps: bool = ..., provides: _Optional[_Iterable[str]] = ..., secrets: _Optional[_Iterable[str]] = ..., public: _Optional[_Iterable[str]] = ..., external: bool = ..., loses_protection: bool = ..., defaults: _Optional[_Union[Value, _Mapping]] = ..., node_defaults: _Optional[_Union[Value, _Mapping]] = ..., shared: _Optional[_Union[Value, _Mapping]] = ..., requires: _Optional[_Iterable[_Union[Requirement, _Mapping]]] = ...) -> None: ...

class Requirement(_message.Message):
    __slots__ = ("claim", "deleted", "refusal")
    CLAIM_FIELD_NUMBER: _ClassVar[int]
    DELETED_FIELD_NUMBER: _ClassVar[int]
    REFUSAL_FIELD_NUMBER: _ClassVar[int]
    claim: str
    deleted: bool
    refusal: str
    def __init__(self, claim: _Optional[str] = ..., deleted: bool = ..., refusal: _Optional[str] = ...) -> None: ...

class Failure(_message.Message):
    __slots__ = ("message", "retryable", "retry_after_ms")
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    RETRYABLE_FIELD_NUMBER: _ClassVar[int]
    RETRY_AFTER_MS_FIELD_NUMBER: _ClassVar[int]
    message: str
    retryable: bool
    retry_after_ms: int
    def __init__(self, message: _Optional[str] = ..., retryable: bool = ..., retry_after_ms: _Optional[int] = ...) -> None: ...

class PlanRequest(_message.Message):
    __slots__ = ("id", "subject", "goal")
    ID_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    GOAL_FIELD_NUMBER: _ClassVar[int]
    id: int
    subject: Subject
    goal: Goal
    def __init__(self, id: _Optional[int] = ..., subject: _Optional[_Union[Subject, _Mapping]] = ..., goal: _Optional[_Union[Goal, str]] = ...) -> None: ...

class PlanResponse(_message.Message):
    __slots__ = ("id", "proposal", "failure")
    ID_FIELD_NUMBER: _ClassVar[int]
    PROPOSAL_FIELD_NUMBER: _ClassVar[int]
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    id: int
    proposal: Proposal
    failure: Failure
    def __init__(self, id: _Optional[int] = ..., proposal: _Optional[_Union[Proposal, _Mapping]] = ..., failure: _Optional[_Union[Failure, _Mapping]] = ...) -> None: ...

class Planned(_message.Message):
    __slots__ = ("action", "fields", "disruptive", "shared", "may_defer")
    ACTION_FIELD_NUMBER: _ClassVar[int]
    FIELDS_FIELD_NUMBER: _ClassVar[int]
    DISRUPTIVE_FIELD_NUMBER: _ClassVar[int]
    SHARED_FIELD_NUMBER: _ClassVar[int]
    MAY_DEFER_FIELD_NUMBER: _ClassVar[int]
    action: Action
    fields: _containers.RepeatedScalarFieldContainer[str]
    disruptive: bool
    shared: Value
    may_defer: bool
    def __init__(self, action: _Optional[_Union[Action, str]] = ..., fields: _Optional[_Iterable[str]] = ..., disruptive: bool = ..., shared: _Optional[_Union[Value, _Mapping]] = ..., may_defer: bool = ...) -> None: ...

class Invocation(_message.Message):
    __slots__ = ("subject", "operation", "following", "planned", "settle", "attempt", "read_only")
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    OPERATION_FIELD_NUMBER: _ClassVar[int]
    FOLLOWING_FIELD_NUMBER: _ClassVar[int]
    PLANNED_FIELD_NUMBER: _ClassVar[int]
    SETTLE_FIELD_NUMBER: _ClassVar[int]
    ATTEMPT_FIELD_NUMBER: _ClassVar[int]
    READ_ONLY_FIELD_NUMBER: _ClassVar[int]
    subject: Subject
    operation: Operation
    following: _containers.RepeatedScalarFieldContainer[str]
    planned: Planned
    settle: bool
    attempt: int
    read_only: bool
    def __init__(self, subject: _Optional[_Union[Subject, _Mapping]] = ..., operation: _Optional[_Union[Operation, _Mapping]] = ..., following: _Optional[_Iterable[str]] = ..., planned: _Optional[_Union[Planned, _Mapping]] = ..., settle: bool = ..., attempt: _Optional[int] = ..., read_only: bool = ...) -> None: ...

class Changes(_message.Message):
    __slots__ = ("attributes", "target_attributes", "memo", "named_secrets", "claim", "pending", "secrets", "public")
    ATTRIBUTES_FIELD_NUMBER: _ClassVar[int]
    TARGET_ATTRIBUTES_FIELD_NUMBER: _ClassVar[int]
    MEMO_FIELD_NUMBER: _ClassVar[int]
    NAMED_SECRETS_FIELD_NUMBER: _ClassVar[int]
    CLAIM_FIELD_NUMBER: _ClassVar[int]
    PENDING_FIELD_NUMBER: _ClassVar[int]
    SECRETS_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_FIELD_NUMBER: _ClassVar[int]
    attributes: Value
    target_attributes: Value
    memo: Value
    named_secrets: Value
    claim: str
    pending: bool
    secrets: _containers.RepeatedScalarFieldContainer[str]
    public: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, attributes: _Optional[_Union[Value, _Mapping]] = ..., target_attributes: _Optional[_Union[Value, _Mapping]] = ..., memo: _Optional[_Union[Value, _Mapping]] = ..., named_secrets: _Optional[_Union[Value, _Mapping]] = ..., claim: _Optional[str] = ..., pending: bool = ..., secrets: _Optional[_Iterable[str]] = ..., public: _Optional[_Iterable[str]] = ...) -> None: ...

class InvokeRequest(_message.Message):
    __slots__ = ("invocation", "reply")
    INVOCATION_FIELD_NUMBER: _ClassVar[int]
    REPLY_FIELD_NUMBER: _ClassVar[int]
    invocation: Invocation
    reply: Reply
    def __init__(self, invocation: _Optional[_Union[Invocation, _Mapping]] = ..., reply: _Optional[_Union[Reply, _Mapping]] = ...) -> None: ...

class Reply(_message.Message):
    __slots__ = ("error", "secret")
    ERROR_FIELD_NUMBER: _ClassVar[int]
    SECRET_FIELD_NUMBER: _ClassVar[int]
    error: str
    secret: str
    def __init__(self, error: _Optional[str] = ..., secret: _Optional[str] = ...) -> None: ...

class Log(_message.Message):
    __slots__ = ("level", "message")
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    level: Level
    message: str
    def __init__(self, level: _Optional[_Union[Level, str]] = ..., message: _Optional[str] = ...) -> None: ...

class Result(_message.Message):
    __slots__ = ("changes", "skipped", "failure", "deferred")
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_FIELD_NUMBER: _ClassVar[int]
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    DEFERRED_FIELD_NUMBER: _ClassVar[int]
    changes: Changes
    skipped: str
    failure: Failure
    deferred: bool
    def __init__(self, changes: _Optional[_Union[Changes, _Mapping]] = ..., skipped: _Optional[str] = ..., failure: _Optional[_Union[Failure, _Mapping]] = ..., deferred: bool = ...) -> None: ...

class InvokeEvent(_message.Message):
    __slots__ = ("log", "progress", "checkpoint", "secret_request", "result")
    LOG_FIELD_NUMBER: _ClassVar[int]
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    CHECKPOINT_FIELD_NUMBER: _ClassVar[int]
    SECRET_REQUEST_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    log: Log
    progress: str
    checkpoint: Changes
    secret_request: str
    result: Result
    def __init__(self, log: _Optional[_Union[Log, _Mapping]] = ..., progress: _Optional[str] = ..., checkpoint: _Optional[_Union[Changes, _Mapping]] = ..., secret_request: _Optional[str] = ..., result: _Optional[_Union[Result, _Mapping]] = ...) -> None: ...

class Query(_message.Message):
    __slots__ = ("environment", "parameters", "own")
    ENVIRONMENT_FIELD_NUMBER: _ClassVar[int]
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    OWN_FIELD_NUMBER: _ClassVar[int]
    environment: Environment
    parameters: Value
    own: bool
    def __init__(self, environment: _Optional[_Union[Environment, _Mapping]] = ..., parameters: _Optional[_Union[Value, _Mapping]] = ..., own: bool = ...) -> None: ...

class TemplateLink(_message.Message):
    __slots__ = ("type", "target", "memo")
    TYPE_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    MEMO_FIELD_NUMBER: _ClassVar[int]
    type: str
    target: str
    memo: Value
    def __init__(self, type: _Optional[str] = ..., target: _Optional[str] = ..., memo: _Optional[_Union[Value, _Mapping]] = ...) -> None: ...

class Template(_message.Message):
    __slots__ = ("name", "type", "properties", "links", "state")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    PROPERTIES_FIELD_NUMBER: _ClassVar[int]
    LINKS_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    name: str
    type: str
    properties: Value
    links: _containers.RepeatedCompositeFieldContainer[TemplateLink]
    state: Changes
    def __init__(self, name: _Optional[str] = ..., type: _Optional[str] = ..., properties: _Optional[_Union[Value, _Mapping]] = ..., links: _Optional[_Iterable[_Union[TemplateLink, _Mapping]]] = ..., state: _Optional[_Union[Changes, _Mapping]] = ...) -> None: ...

class Discovery(_message.Message):
    __slots__ = ("shared", "templates", "warnings")
    SHARED_FIELD_NUMBER: _ClassVar[int]
    TEMPLATES_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    shared: Value
    templates: _containers.RepeatedCompositeFieldContainer[Template]
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, shared: _Optional[_Union[Value, _Mapping]] = ..., templates: _Optional[_Iterable[_Union[Template, _Mapping]]] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class Takeover(_message.Message):
    __slots__ = ("subject", "resource", "recorded", "done")
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    RESOURCE_FIELD_NUMBER: _ClassVar[int]
    RECORDED_FIELD_NUMBER: _ClassVar[int]
    DONE_FIELD_NUMBER: _ClassVar[int]
    subject: Subject
    resource: str
    recorded: bool
    done: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, subject: _Optional[_Union[Subject, _Mapping]] = ..., resource: _Optional[str] = ..., recorded: bool = ..., done: _Optional[_Iterable[str]] = ...) -> None: ...

class Taken(_message.Message):
    __slots__ = ("changes", "diagnostics", "kept")
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    DIAGNOSTICS_FIELD_NUMBER: _ClassVar[int]
    KEPT_FIELD_NUMBER: _ClassVar[int]
    changes: Changes
    diagnostics: _containers.RepeatedCompositeFieldContainer[Diagnostic]
    kept: _containers.RepeatedCompositeFieldContainer[FieldChange]
    def __init__(self, changes: _Optional[_Union[Changes, _Mapping]] = ..., diagnostics: _Optional[_Iterable[_Union[Diagnostic, _Mapping]]] = ..., kept: _Optional[_Iterable[_Union[FieldChange, _Mapping]]] = ...) -> None: ...
