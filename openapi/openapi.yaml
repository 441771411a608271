openapi: 3.1.0
info:
  title: Isinglass
  version: 0.1.0
  description: SQL over archives of Parquet, CSV, Arrow, NetCDF and Zarr files, with planner hooks for your own functions.
servers:
  - url: ..
    description: The server that serves this document
security:
  - {}
  - token: []
paths:
  /query:
    post:
      operationId: query
      summary: Run one statement
      description: >-
        Headers wait until the query ends or 64 KB of result are ready; an error before that is a problem.
        After that, a failure breaks the connection, and an Arrow stream ends inside a message that holds the problem.
      parameters:
        - $ref: "#/components/parameters/QueryId"
        - {name: format, in: query, schema: {$ref: "#/components/schemas/Options/properties/format"}}
        - {name: hooks, in: query, schema: {$ref: "#/components/schemas/Options/properties/hooks"}}
        - {name: pruning, in: query, schema: {$ref: "#/components/schemas/Options/properties/pruning"}}
        - {name: offload, in: query, schema: {$ref: "#/components/schemas/Options/properties/offload"}}
        - {name: device, in: query, schema: {$ref: "#/components/schemas/Options/properties/device"}}
        - {name: cluster, in: query, schema: {$ref: "#/components/schemas/Options/properties/cluster"}}
        - {name: timeoutMs, in: query, schema: {$ref: "#/components/schemas/Options/properties/timeoutMs"}}
        - {name: compression, in: query, schema: {$ref: "#/components/schemas/Options/properties/compression"}}
        - {name: dictionary, in: query, schema: {$ref: "#/components/schemas/Options/properties/dictionary"}}
        - {name: formulaGuard, in: query, schema: {$ref: "#/components/schemas/Options/properties/formulaGuard"}}
        - {name: skipDamagedFiles, in: query, schema: {$ref: "#/components/schemas/Options/properties/skipDamagedFiles"}}
        - {name: fileBoxes, in: query, schema: {$ref: "#/components/schemas/Options/properties/fileBoxes"}}
        - {name: pageCache, in: query, schema: {$ref: "#/components/schemas/Options/properties/pageCache"}}
      requestBody: {$ref: "#/components/requestBodies/Statement"}
      responses:
        "200":
          description: The result, in the format that `format` or else `Accept` asks for
          headers:
            Query-Id: {schema: {type: string}}
          content:
            application/vnd.apache.arrow.stream: {}
            application/json:
              schema: {$ref: "#/components/schemas/Result"}
            multipart/mixed: {}
            text/csv:
              example: "n,temperature\r\n2712,8.31\r\n"
            application/vnd.apache.parquet: {}
        "429": {$ref: "#/components/responses/ComeBack"}
        "503": {$ref: "#/components/responses/ComeBack"}
        4XX: {$ref: "#/components/responses/Problem"}
  /explain:
    post:
      operationId: explain
      summary: Plan a statement without running it
      description: Takes the body and the options of `/query`.
      parameters:
        - $ref: "#/components/parameters/QueryId"
      requestBody: {$ref: "#/components/requestBodies/Statement"}
      responses:
        "200": {$ref: "#/components/responses/Report"}
        "429": {$ref: "#/components/responses/ComeBack"}
        "503": {$ref: "#/components/responses/ComeBack"}
        4XX: {$ref: "#/components/responses/Problem"}
  /queries:
    get:
      operationId: listQueries
      summary: The caller's queries under way and the last that ended, newest first; for the admin, everyone's
      responses:
        "200":
          description: Reports
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Report"}}
        4XX: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: clearQueries
      summary: Forget the queries that have ended
      security: [{admin: []}]
      responses:
        "204": {description: "Cleared"}
        4XX: {$ref: "#/components/responses/Problem"}
  /queries/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    get:
      operationId: showQuery
      summary: One report, live while the query runs
      responses:
        "200": {$ref: "#/components/responses/Report"}
        4XX: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: cancelQuery
      summary: Cancel a query
      responses:
        "204": {description: "It is being stopped, or had ended"}
        4XX: {$ref: "#/components/responses/Problem"}
  /plugins:
    get:
      operationId: listPlugins
      summary: The stored plugins, with any that no longer load
      responses:
        "200":
          description: Plugins
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Plugin"}}
        4XX: {$ref: "#/components/responses/Problem"}
    post:
      operationId: installPlugin
      summary: Install or upgrade a plugin
      security: [{admin: []}]
      parameters:
        - {name: dryRun, in: query, description: Make every check and keep nothing, schema: {type: boolean}}
      requestBody:
        required: true
        content:
          application/java-archive: {}
          multipart/form-data:
            schema:
              type: object
              required: [file]
              properties:
                file: {type: string, format: binary}
      responses:
        "200": {$ref: "#/components/responses/Plugin", description: "Upgraded, or a dry run that passed"}
        "201": {$ref: "#/components/responses/Plugin", description: "Installed"}
        4XX: {$ref: "#/components/responses/Problem"}
  /plugins/{name}:
    parameters:
      - {name: name, in: path, required: true, schema: {type: string}}
    get:
      operationId: showPlugin
      summary: One plugin
      responses:
        "200": {$ref: "#/components/responses/Plugin"}
        4XX: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: removePlugin
      summary: Remove a plugin; queries that use it run to their end
      security: [{admin: []}]
      responses:
        "204": {description: "Removed"}
        4XX: {$ref: "#/components/responses/Problem"}
  /functions:
    get:
      operationId: listFunctions
      summary: The functions of plugins and the SQL-bodied ones, with their hooks, then the built-in ones
      responses:
        "200":
          description: One entry for each overload
          content:
            application/json:
              schema:
                type: array
                items: {oneOf: [{$ref: "#/components/schemas/Function"}, {$ref: "#/components/schemas/BuiltInFunction"}]}
        4XX: {$ref: "#/components/responses/Problem"}
    post:
      operationId: defineFunction
      summary: Define or replace a SQL-bodied function
      security: [{admin: []}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Definition"}
      responses:
        "200": {$ref: "#/components/responses/Function", description: "Replaced"}
        "201": {$ref: "#/components/responses/Function", description: "Defined"}
        4XX: {$ref: "#/components/responses/Problem"}
  /functions/{name}:
    parameters:
      - {name: name, in: path, required: true, schema: {type: string}}
    delete:
      operationId: removeFunction
      summary: Remove a SQL-bodied function
      security: [{admin: []}]
      responses:
        "204": {description: "Removed"}
        4XX: {$ref: "#/components/responses/Problem"}
  /tables:
    get:
      operationId: listTables
      summary: The names of the tables and views
      parameters:
        - {name: details, in: query, description: Describe each table instead, schema: {type: boolean}}
        - {name: onlyViews, in: query, description: "Only views, materialized or not", schema: {type: boolean}}
        - {name: files, in: query, description: The most files to list for a table; all by default, schema: {type: integer, minimum: 0}}
      responses:
        "200":
          description: Names, or with `details` tables
          content:
            application/json:
              schema:
                type: array
                items: {oneOf: [{type: string}, {$ref: "#/components/schemas/Table"}]}
                examples: [[obs, platforms]]
        4XX: {$ref: "#/components/responses/Problem"}
  /tables/{name}:
    parameters:
      - {name: name, in: path, required: true, schema: {type: string}}
    get:
      operationId: showTable
      summary: A table's columns, files and rows, or why it cannot be read
      parameters:
        - {name: files, in: query, description: The most files to list for a table; all by default, schema: {type: integer, minimum: 0}}
      responses:
        "200":
          description: The table
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Table"}
        4XX: {$ref: "#/components/responses/Problem"}
  /devices:
    get:
      operationId: listDevices
      summary: Each device, whether it can be used, its self-test and its calibration
      responses:
        "200":
          description: Devices, the best first
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Device"}}
        4XX: {$ref: "#/components/responses/Problem"}
  /sdk.jar:
    get:
      operationId: getSdk
      summary: The plugin SDK that this server was built with
      security: []
      responses:
        "200": {description: The jar, content: {application/java-archive: {}}}
  /maven/{path}:
    parameters:
      - {name: path, in: path, required: true, schema: {type: string}}
    get:
      operationId: getSdkArtifact
      summary: The SDK as a Maven repository
      security: []
      responses:
        "200": {description: "A jar, POM, metadata or checksum", content: {"*/*": {}}}
        4XX: {$ref: "#/components/responses/Problem"}
  /metrics:
    get:
      operationId: getMetrics
      summary: Metrics
      responses:
        "200":
          description: Prometheus text
          content:
            text/plain:
              example: isinglass_queries_total{outcome="finished",} 12.0
        4XX: {$ref: "#/components/responses/Problem"}
  /q/health/ready:
    get:
      operationId: getReadiness
      summary: Whether the server takes queries
      security: []
      responses:
        "200": {$ref: "#/components/responses/Health"}
        "503": {$ref: "#/components/responses/Health"}
  /q/health/live:
    get:
      operationId: getLiveness
      summary: Whether the process answers
      security: []
      responses:
        "200": {$ref: "#/components/responses/Health"}
components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: A query token or the admin token. Optional where the server allows anonymous callers.
    admin:
      type: http
      scheme: bearer
      description: The admin token.
  parameters:
    QueryId:
      name: Query-Id
      in: header
      description: An id of your own, by which to watch or cancel the query; 409 if it is in use
      schema: {type: string, pattern: "^[A-Za-z0-9_][A-Za-z0-9_.:-]{0,127}$"}
  requestBodies:
    Statement:
      required: true
      description: JSON, or with any other type the SQL itself, which is never URL-decoded
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Statement"}
        "*/*":
          schema: {type: string}
          example: SELECT count(*) FROM obs
  responses:
    Problem:
      description: The request failed
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    ComeBack:
      description: The queue is full, or the server is stopping
      headers:
        Retry-After: {schema: {type: integer}}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Report:
      description: The report
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Report"}
    Plugin:
      description: The plugin
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Plugin"}
    Function:
      description: The function
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Function"}
    Health:
      description: The state
      content:
        application/json:
          schema: {type: object, required: [status], properties: {status: {enum: [UP, DOWN]}}}
  schemas:
    Statement:
      type: object
      additionalProperties: false
      required: [sql]
      properties:
        sql: {type: string}
        params: {type: array, items: {type: [number, string, boolean, array, "null"]}, description: "Values for the ? marks, in order"}
        options: {$ref: "#/components/schemas/Options"}
      examples:
        - sql: SELECT count(*) FROM obs WHERE example_in_box(lon, lat, ?, ?, ?, ?)
          params: [2, 50, 8, 56]
          options: {timeoutMs: 5000}
    Options:
      type: object
      additionalProperties: false
      properties:
        format: {enum: [arrow, json, multipart, csv, parquet], description: "Overrides Accept"}
        hooks: {type: boolean, default: true}
        pruning: {type: boolean, default: true}
        offload: {enum: [auto, all, "off"], default: auto}
        device: {enum: [metal, cpu], description: "By default the best available"}
        cluster: {enum: [auto, all, "off"], default: auto, description: "Whether a server with a cluster may send the query there"}
        timeoutMs: {type: integer, minimum: 1}
        compression: {enum: [none, zstd, lz4], default: none}
        dictionary: {type: boolean, default: false, description: "Dictionary-encode the text columns of an Arrow result"}
        formulaGuard: {type: boolean, default: true, description: "Keep CSV text from running as a spreadsheet formula"}
        skipDamagedFiles: {type: boolean, default: false, description: "Leave out unreadable files, and list them in the report"}
        fileBoxes: {type: boolean, default: false, description: "Give each scan's boxes in the last report"}
        pageCache: {type: boolean, default: true, description: "Use and keep decompressed Parquet pages in free memory"}
    Result:
      type: object
      additionalProperties: false
      required: [columns, rows, report]
      properties:
        columns: {type: array, items: {$ref: "#/components/schemas/Column"}}
        rows: {type: array, items: {type: array}}
        report: {$ref: "#/components/schemas/Report"}
    Column:
      type: object
      additionalProperties: false
      required: [name, type]
      properties:
        name: {type: string}
        type: {type: string}
        units: {type: string, description: "This and the next two are there if a table's files state them, and a result's column holds the values unchanged"}
        long_name: {type: string}
        standard_name: {type: string}
        comment: {type: string, description: "Only in a table's columns, where COMMENT ON COLUMN gave one"}
      examples:
        - {name: lon, type: DOUBLE}
    ErrorCode:
      enum: [SYNTAX, VALIDATION, UNSUPPORTED, ARITHMETIC, BAD_VALUE, BAD_FILE, FORBIDDEN_PATH, LIMIT, TIMEOUT, CANCELLED,
        PLUGIN_FAILED, BAD_PLUGIN, UNSOUND_HOOK, BAD_REQUEST, UNAUTHORIZED, FORBIDDEN, NOT_FOUND, CONFLICT, BUSY,
        UNAVAILABLE, INTERNAL]
    Problem:
      type: object
      additionalProperties: false
      required: [title, status, code, detail]
      properties:
        title: {type: string}
        status: {type: integer}
        code: {$ref: "#/components/schemas/ErrorCode"}
        detail: {type: string}
        queryId: {type: string}
        line: {type: integer, description: "From 1, in the SQL"}
        column: {type: integer}
      examples:
        - title: Bad Request
          status: 400
          code: VALIDATION
          detail: There is no column lonn. Did you mean lon?
          queryId: box-1
          line: 1
          column: 8
    Failure:
      type: object
      additionalProperties: false
      required: [code, detail]
      properties:
        code: {$ref: "#/components/schemas/ErrorCode"}
        detail: {type: string}
        line: {type: [integer, "null"]}
        column: {type: [integer, "null"]}
        cancelledBy: {type: [string, "null"], description: "The user who cancelled the query; null if none did, as when its connection was lost"}
    Report:
      type: object
      additionalProperties: false
      required: [id, state, sql, user, started, rows, error, plan, hooks, scans, offload, plugins, bytesRead, peakMemory, spilledBytes, millis, warnings, rules, joins, cluster, build]
      properties:
        id: {type: string}
        state: {enum: [PLANNED, QUEUED, RUNNING, FINISHED, FAILED, CANCELLED]}
        sql: {type: string}
        user: {type: string}
        started: {type: string, format: date-time}
        rows: {type: integer, description: "Delivered so far"}
        error: {oneOf: [{$ref: "#/components/schemas/Failure"}, {type: "null"}]}
        plan: {type: [string, "null"]}
        hooks: {type: array, items: {$ref: "#/components/schemas/HookDecision"}}
        scans: {type: array, items: {$ref: "#/components/schemas/Scan"}}
        offload: {type: array, items: {$ref: "#/components/schemas/OffloadDecision"}}
        plugins: {type: array, items: {$ref: "#/components/schemas/PluginUse"}}
        bytesRead: {type: integer}
        peakMemory: {type: integer}
        spilledBytes: {type: integer}
        millis: {$ref: "#/components/schemas/Millis"}
        warnings: {type: array, items: {$ref: "#/components/schemas/Warning"}, description: "At most 20 of each code, then one that says there are more"}
        rules:
          type: array
          description: The planner's rules that changed the plan, in the order in which they first did
          items:
            type: object
            additionalProperties: false
            required: [name, fired]
            properties:
              name: {type: string}
              fired: {type: integer, description: How often it changed the plan}
        joins: {type: array, items: {$ref: "#/components/schemas/Join"}, description: "Each join before those above it"}
        cluster: {$ref: "#/components/schemas/Cluster"}
        build: {oneOf: [{$ref: "#/components/schemas/Build"}, {type: "null"}], description: Set if the statement builds a materialized view}
      examples:
        - id: box-1
          state: FINISHED
          sql: SELECT id FROM obs WHERE example_in_box(lon, lat, 2, 50, 8, 56) ORDER BY id
          user: anonymous
          started: "2026-03-01T12:00:00Z"
          rows: 140
          error: null
          plan: …
          hooks:
            - {function: example_in_box, hook: implies, outcome: NECESSARY, reason: null, derived: false,
              predicate: lon >= 2 AND lon <= 8 AND lat >= 50 AND lat <= 56}
          scans:
            - {table: obs, predicate: …, files: {total: 16, read: 2}, rowGroups: {total: 80, read: 6},
              rows: {total: 3200, read: 240}, bytesTotal: 180224, bytesRead: 6144, reason: null, skippedFiles: [],
              listed: "2026-01-05T09:30:00.120Z", requests: 0, bytesFetched: 0}
          offload:
            - {operator: SORT, outcome: LEFT, device: cpu, reason: "140 rows, under min-rows 250000", groups: null, millis: null}
          plugins: [{name: example, version: "1.0", hash: …}]
          bytesRead: 6144
          peakMemory: 524288
          spilledBytes: 0
          millis: {queue: 0.1, plan: 3.1, execute: 1.9}
          warnings: []
          rules: [{name: ApplyHooks, fired: 1}]
          joins: []
          build: null
          cluster: {outcome: LOCAL, reason: the server has no cluster, stages: 0, tasks: 0, retried: 0}
    Cluster:
      type: object
      additionalProperties: false
      required: [outcome, reason, stages, tasks, retried]
      properties:
        outcome: {enum: [LOCAL, DISTRIBUTED, FALLBACK]}
        reason: {type: string, description: "Why the query stayed or fell back; or else what the server ran itself, and why"}
        stages: {type: integer}
        tasks: {type: integer, description: "Those that succeeded, each once"}
        retried: {type: integer, description: "Tasks that were run again, because an executor or its output was lost"}
    Join:
      type: object
      additionalProperties: false
      required: [type, method, condition, reason, pairsTested]
      properties:
        type: {enum: [inner, left, right, full, semi, anti, right_semi, right_anti, mark]}
        method: {enum: [HASH, INDEX, NEAREST, CROSS]}
        condition: {type: [string, "null"], description: What drove the index}
        reason: {type: [string, "null"], description: "Why it was a cross product, or why bounds drove no index"}
        pairsTested: {type: integer, description: The pairs that equal keys and the index left to be looked at}
    Warning:
      type: object
      description: Something that did not stop the query, but bears on its answer
      additionalProperties: false
      required: [code, detail]
      properties:
        code: {enum: [LINES_LEFT_OUT, ENCODING_GUESSED, HEADER_GUESSED, UNITS_DIFFER, GRIDS_DIFFER, STALE_VIEW, SLOW_LISTING,
          FORMULAS_GUARDED]}
        detail: {type: string}
    Millis:
      type: object
      additionalProperties: false
      required: [queue, plan, execute]
      properties:
        queue: {type: number}
        plan: {type: number}
        execute: {type: number}
    PluginUse:
      type: object
      additionalProperties: false
      required: [name, version, hash]
      properties:
        name: {type: string}
        version: {type: string}
        hash: {type: string, description: "SHA-256 of the jar"}
    HookDecision:
      type: object
      additionalProperties: false
      required: [function, hook, outcome, predicate, reason, derived]
      properties:
        function: {type: string}
        hook: {enum: [implies, propagate, bounds]}
        outcome: {enum: [NECESSARY, EXACT, RANGE, BOUNDS, NONE, FAILED]}
        predicate: {type: [string, "null"]}
        reason: {type: [string, "null"]}
        derived: {type: boolean, description: "Whether the hook was worked out from the function's body"}
    Scan:
      type: object
      additionalProperties: false
      required: [table, predicate, files, rowGroups, rows, bytesTotal, bytesRead, reason, skippedFiles, listed, requests,
        bytesFetched]
      properties:
        table: {type: string}
        predicate: {type: [string, "null"]}
        files: {$ref: "#/components/schemas/Count"}
        rowGroups: {$ref: "#/components/schemas/Count"}
        rows: {$ref: "#/components/schemas/Count"}
        bytesTotal: {type: integer, description: "The size of the table's files"}
        bytesRead: {type: integer}
        reason: {type: [string, "null"], description: "Why the filter pruned nothing"}
        skippedFiles: {type: array, items: {$ref: "#/components/schemas/SkippedFile"}}
        listed: {type: string, format: date-time, description: When the table's listing was taken.}
        requests: {type: integer, description: "That the scan made of a bucket, retries included; 0 for a folder"}
        bytesFetched: {type: integer, description: What those requests brought}
        progress:
          description: Of the parts that pruning left, those read to their end; null until the scan starts
          oneOf: [{$ref: "#/components/schemas/Count"}, {type: "null"}]
        boxes:
          description: With the option fileBoxes, once the query has ended, for a table with a longitude and a latitude
          oneOf: [{$ref: "#/components/schemas/FileBoxes"}, {type: "null"}]
    FileBoxes:
      type: object
      additionalProperties: false
      required: [longitude, latitude, read, skipped, unplaced]
      properties:
        longitude: {type: string, description: The name of the table's column}
        latitude: {type: string}
        read: {type: array, maxItems: 512, items: {$ref: "#/components/schemas/Box"}}
        skipped: {type: array, maxItems: 512, items: {$ref: "#/components/schemas/Box"}}
        unplaced: {type: integer, description: "Files in no box, since their coordinates have no known bounds in degrees"}
    Box:
      type: object
      description: Holds the positions of one file, or of several that are neighbours by path
      additionalProperties: false
      required: [west, south, east, north, files]
      properties:
        west: {type: number}
        south: {type: number}
        east: {type: number}
        north: {type: number}
        files: {type: integer}
    Count:
      type: object
      additionalProperties: false
      required: [total, read]
      properties:
        total: {type: integer}
        read: {type: integer}
    SkippedFile:
      type: object
      description: A damaged file, under skipDamagedFiles; one of no known format; or lines of a CSV file that are not data, as in a.csv:2
      additionalProperties: false
      required: [path, reason]
      properties:
        path: {type: string}
        reason: {type: string}
    OffloadDecision:
      type: object
      additionalProperties: false
      required: [operator, outcome, device, reason, groups, millis]
      properties:
        operator: {enum: [SORT, TOP_K, AGGREGATE, FILTER, JOIN]}
        outcome: {enum: [LEFT, TAKEN, HANDBACK, FALLBACK]}
        device: {type: [string, "null"]}
        reason: {type: string}
        groups: {oneOf: [{$ref: "#/components/schemas/Groups"}, {type: "null"}]}
        millis: {oneOf: [{$ref: "#/components/schemas/DeviceMillis"}, {type: "null"}]}
    Groups:
      type: object
      additionalProperties: false
      required: [estimate, low, high, sample]
      properties:
        estimate: {type: integer}
        low: {type: integer}
        high: {type: integer}
        sample: {type: integer}
    DeviceMillis:
      type: object
      additionalProperties: false
      required: [input, import, kernel, export]
      properties:
        input: {type: number}
        import: {type: number}
        kernel: {type: number}
        export: {type: number}
    Plugin:
      type: object
      additionalProperties: false
      required: [name, version, sha256, description, installedAt, functions, unverified, error, tried]
      properties:
        name: {type: string}
        version: {type: string}
        sha256: {type: string}
        description: {type: string}
        installedAt: {type: string}
        functions: {type: array, items: {$ref: "#/components/schemas/Function"}}
        unverified: {type: array, items: {$ref: "#/components/schemas/UnverifiedHook"}}
        error: {type: [string, "null"], description: "Why it did not load at the last start"}
        tried: {type: array, items: {$ref: "#/components/schemas/TriedHook"}}
      examples:
        - {name: mine, version: "1.0", sha256: …, description: "", installedAt: "2026-03-01T12:00:00Z",
          functions: [], unverified: [], error: null, tried: [{function: km_north, hook: bounds, asked: 200, claims: 187}]}
    TriedHook:
      type: object
      additionalProperties: false
      required: [function, hook, asked, claims]
      properties:
        function: {type: string}
        hook: {type: string}
        asked: {type: integer, description: "How often the verifier called the hook"}
        claims: {type: integer, description: "How many of its answers excluded something and were compared with real results"}
    UnverifiedHook:
      type: object
      additionalProperties: false
      required: [function, hook, reason]
      properties:
        function: {type: string}
        hook: {type: string}
        reason: {type: string}
    Function:
      type: object
      additionalProperties: false
      required: [name, aliases, description, arguments, varargs, returnType, volatility, hooks, plugin, body, derived, notDerived]
      properties:
        name: {type: string}
        aliases: {type: array, items: {type: string}}
        description: {type: string}
        arguments: {type: array, items: {$ref: "#/components/schemas/Column"}}
        varargs: {type: boolean}
        returnType: {type: string}
        volatility: {type: [string, "null"]}
        hooks: {type: array, items: {enum: [implies, bounds, propagate]}}
        plugin: {type: [string, "null"], description: "Null for a SQL-bodied function"}
        body: {type: [string, "null"]}
        derived: {type: boolean, description: "Whether the hooks were worked out from the function's bytecode"}
        notDerived: {type: [string, "null"], description: "Why a plugin's function has no hook"}
      examples:
        - {name: example_add_one, aliases: [], description: x + 1, arguments: [{name: x, type: DOUBLE}], varargs: false,
          returnType: DOUBLE, volatility: IMMUTABLE, hooks: [bounds, propagate], plugin: example, body: null,
          derived: false, notDerived: null}
    BuiltInFunction:
      type: object
      additionalProperties: false
      required: [name, aliases, description, kind, usage, hooks, plugin]
      properties:
        name: {type: string}
        aliases: {type: array, items: {type: string}}
        description: {type: string}
        kind: {enum: [SCALAR, AGGREGATE, WINDOW, TABLE]}
        usage: {type: string}
        hooks: {type: array, maxItems: 0}
        plugin: {enum: ["(built in)"]}
      examples:
        - {name: power, aliases: [pow], description: x to the power y., kind: SCALAR, usage: "power(x, y)", hooks: [],
          plugin: (built in)}
    Definition:
      type: object
      additionalProperties: false
      required: [name, returnType, body]
      properties:
        name: {type: string}
        arguments: {type: array, items: {$ref: "#/components/schemas/Column"}}
        returnType: {type: string}
        body: {type: string, description: "A SQL expression over the arguments"}
        description: {type: string}
      examples:
        - {name: in_tropics, arguments: [{name: lat, type: DOUBLE}], returnType: BOOLEAN, body: abs(lat) <= 23.44}
    Table:
      type: object
      additionalProperties: false
      required: [name, columns, rows, files, otherFiles, error, fileCount, bytes, listed, indexing, kind, comment, definition,
        clusterBy, refreshed, stale, staleReason, build]
      properties:
        name: {type: string}
        columns: {type: array, items: {$ref: "#/components/schemas/Column"}}
        rows: {type: integer, description: "0 for a view that is not materialized, which has no files"}
        files: {type: array, items: {$ref: "#/components/schemas/File"}}
        otherFiles: {type: array, items: {type: string}, description: "Files of no known format, which are not read"}
        error: {oneOf: [{$ref: "#/components/schemas/Failure"}, {type: "null"}]}
        fileCount: {type: integer, description: "Of all the files, however many are listed"}
        bytes: {type: integer}
        listed: {type: [string, "null"], format: date-time, description: When the listing was taken}
        indexing:
          description: Set while a thousand files or more are being indexed. The other fields are then as they were before.
          type: [object, "null"]
          additionalProperties: false
          required: [filesListed, filesToRead, filesRead, millis]
          properties:
            filesListed: {type: integer}
            filesToRead: {type: integer, description: "The new and changed files; 0 until the listing ends"}
            filesRead: {type: integer}
            millis: {type: integer}
        kind: {enum: [TABLE, VIEW, MATERIALIZED_VIEW]}
        comment: {type: [string, "null"]}
        definition: {type: [string, "null"], description: A view's query}
        clusterBy: {type: array, items: {type: string}}
        refreshed: {type: [string, "null"], format: date-time, description: When a materialized view was last built or refreshed}
        stale: {type: boolean, description: "Whether what a materialized view was made from has changed, or cannot be checked"}
        staleReason: {type: [string, "null"]}
        build:
          description: Set while a materialized view is refreshed or replaced. A first build shows only in its statement's report.
          oneOf: [{$ref: "#/components/schemas/Build"}, {type: "null"}]
      examples:
        - name: platforms
          columns: [{name: name, type: VARCHAR}, {name: kind, type: VARCHAR}]
          rows: 60
          files: [{path: platforms.parquet, bytes: 1630, rows: 60, rowGroups: 1, error: null}]
          otherFiles: []
          error: null
          fileCount: 1
          bytes: 1630
          listed: "2026-01-05T09:30:00.120Z"
          indexing: null
          kind: TABLE
          comment: null
          definition: null
          clusterBy: []
          refreshed: null
          stale: false
          staleReason: null
          build: null
    Build:
      description: How far the build of a materialized view has come
      type: object
      additionalProperties: false
      required: [view, query, step, rowsDone, rowsTotal, rowsKept, reason]
      properties:
        view: {type: string}
        query: {type: string, description: "The id of the statement, by which to cancel it"}
        step: {enum: [READING, SORTING, WRITING, DONE]}
        rowsDone: {type: integer, description: In this step}
        rowsTotal: {type: [integer, "null"], description: "In this step, if that is known beforehand"}
        rowsKept: {type: integer, description: In the files of the old copy that a refresh leaves as they are}
        reason: {type: [string, "null"], description: Why a refresh reads everything again}
      examples:
        - {view: by_place, query: nightly, step: WRITING, rowsDone: 262144, rowsTotal: 1000000, rowsKept: 0, reason: null}
    File:
      type: object
      additionalProperties: false
      required: [path, bytes, rows, rowGroups, error]
      properties:
        path: {type: string}
        bytes: {type: integer}
        rows: {type: integer}
        rowGroups: {type: integer}
        error: {type: [string, "null"]}
    Device:
      type: object
      additionalProperties: false
      required: [name, gpu, available, reason, hardware, selfTest, calibration]
      properties:
        name: {enum: [metal, cpu]}
        gpu: {type: boolean, description: "False for the cpu device, which is native code on the processor"}
        available: {type: boolean}
        reason: {type: [string, "null"], description: "Why it cannot be used"}
        hardware: {type: [string, "null"]}
        selfTest: {type: [string, "null"]}
        calibration: {oneOf: [{$ref: "#/components/schemas/CalibrationInUse"}, {type: "null"}]}
      examples:
        - {name: metal, gpu: true, available: false, reason: Metal needs macOS, hardware: null, selfTest: null,
          calibration: null}
    CalibrationInUse:
      type: object
      additionalProperties: false
      required: [source, table, problem]
      properties:
        source: {type: string}
        table: {oneOf: [{$ref: "#/components/schemas/Calibration"}, {type: "null"}]}
        problem: {type: [string, "null"], description: "Why a stored table was not used"}
    Calibration:
      type: object
      additionalProperties: false
      required: [version, device, hardware, measured, measurements]
      properties:
        version: {type: integer}
        device: {type: string}
        hardware: {type: string}
        measured: {type: string}
        measurements: {type: array, items: {$ref: "#/components/schemas/Measurement"}}
    Measurement:
      type: object
      additionalProperties: false
      required: [shape, engineMillis, deviceMillis]
      properties:
        shape: {$ref: "#/components/schemas/Shape"}
        engineMillis: {type: number}
        deviceMillis: {type: number}
    Shape:
      type: object
      additionalProperties: false
      required: [operator, keys, rows, groups]
      properties:
        operator: {enum: [SORT, TOP_K, AGGREGATE, FILTER, JOIN]}
        keys: {enum: [INTEGER, FLOAT, STRING, LONG_STRING]}
        rows: {type: integer}
        groups: {type: integer}
