"""How schemas, migrations, models and queries spell tables."""

from kenning.model.seams import Seam
from kenning.parse.seams.frameworks.naming import CODE, JS, QUOTE
from kenning.parse.seams.rows import Alters, Keyed, Queries, Spelt

_NAME = r"""\\?[`"\[]?(?:\w+[`"\]]?\.[`"\[]?)?(\w+)"""
_TABLE = rf"\s+(?:\w+\s+){{0,3}}?(?:table|view)\s+(?:if\s+(?:not\s+)?exists\s+|only\s+)?{_NAME}"
_IN_MIGRATIONS = r"(?:^|/)(?:db|migrat\w+|alembic|versions)/"
_SQL_FILES = r"\.(?:sql|xml)$"
_T = Seam.TABLE
TABLES = (
    *(
        row
        for sort, verb in ((Spelt, "create"), (Alters, "alter"))
        for row in (
            sort(_T, f"(?i){verb}{_TABLE}", offers=True, files=_SQL_FILES),
            sort(_T, f"(?i){verb}{_TABLE}", offers=True, within=CODE, near=(f"{verb.upper()} ", f"{verb} table")),
            sort(_T, rf"\.{verb}Table\(\s*{QUOTE}(\w+)", offers=True, within=JS, near=(f".{verb}Table(",)),
        )
    ),
    Keyed("create_table", seam=_T, offers=True, title="table {}", within="ruby", files=r"schema\.rb$"),
    Spelt(
        _T,
        r"""create_table[( ]\s*[:"'](\w+)""",
        offers=True,
        within="ruby python",
        files=_IN_MIGRATIONS,
        near=("create_table",),
        unless=("ActiveRecord::Schema",),
    ),
    Alters(
        _T,
        r"""(?:(?:change|alter)_table|(?:add|remove|rename|change|drop|alter)_(?:column|reference))"""
        r"""[( ]\s*[:"'](\w+)""",
        offers=True,
        within="ruby python",
        files=_IN_MIGRATIONS,
        near=("_table", "_column", "_reference"),
    ),
    Alters(_T, rf"schema\s*\.table\(\s*{QUOTE}(\w+)", offers=True, within=JS, needs=("knex",)),
    Spelt(_T, rf"\b(?:pg|mysql|sqlite)Table\(\s*{QUOTE}(\w+)", offers=True, within=JS, needs=("drizzle",)),
    Spelt(_T, rf"Schema::create\(\s*{QUOTE}(\w+)", offers=True, within="php", near=("Schema::",)),
    Alters(_T, rf"Schema::table\(\s*{QUOTE}(\w+)", offers=True, within="php", near=("Schema::",)),
    Spelt(
        _T,
        r"(?m)^class (\w+)\(.*Model\b",
        key="{app}_{key}",
        offers=True,
        within="python",
        files=r"/models(?:/\w+)?\.py$",
        near=("Model)", "Model,"),
    ),
    Spelt(_T, r"""<createTable\s[^>]*?tableName="(\w+)""", offers=True, files=r"\.xml$"),
    Spelt(_T, r"""(?m)^model\s+(\w+)|@@map\("(\w+)""", offers=True, files=r"\.prisma$"),
    Queries(_T, rf"(?:FROM|JOIN|INTO|UPDATE)\s+{_NAME}", within=CODE, near=("FROM", "JOIN", "INTO", "UPDATE ")),
    Queries(
        _T,
        rf"\b(?:from|join|into|update)\s+{_NAME}",
        inside=rf"(?m)(?:{QUOTE}|^)[ \t]*(?:select\s[^\"'`;]{{1,600}}?\sfrom|insert into|delete from|update \w+ set)"
        r"\s[^\"'`;]{0,900}",
        within=CODE,
        near=("select ", "insert into", "delete from", "update "),
    ),
    Queries(_T, rf"(?i)\b(?:from|join|into|update)\s+{_NAME}", files=r"\.sql$"),
    Queries(_T, rf"(?i)\b(?:from|join|into|update)\s+{_NAME}", files=r"\.xml$", needs=("<mapper",)),
    *(  # A model has its table, and stands for it where no schema is kept.
        Spelt(_T, pattern, offers=offers, within=within, near=near)
        for offers in (False, True)
        for within, near, pattern in (
            ("python", ("__tablename__", "db_table"), rf"(?:__tablename__|db_table)\s*=\s*{QUOTE}(\w+)"),
            ("python", (" Table(", ".Table("), rf"\bTable\(\s*{QUOTE}(\w+)"),
            ("java csharp", ("Table",), r"""[@\[]Table(?:Name)?\(\s*(?:(?:name|value)\s*=\s*)?"`?(\w+)"""),
            ("ruby", ("table_name",), r"""\.table_name\s*=\s*[:"'](\w+)"""),
            ("php", ("$table =",), rf"protected \$table\s*=\s*{QUOTE}(\w+)"),
            ("go", ("TableName()",), r"""TableName\(\) string \{\s*return "(\w+)"""),
            (JS, ("@Entity", "tableName"), rf"(?:@Entity\(\s*(?:\{{\s*name:\s*)?|tableName:\s*){QUOTE}(\w+)"),
        )
    ),
    Spelt(_T, r"\bclass (\w+) extends (?:Model|Authenticatable)\b", key="{plural}", within="php", unless=("$table",)),
    Spelt(_T, r"\btype ([A-Z]\w+) struct \{\s+(?:gorm\.Model|Base)\n", key="{plural}", within="go", needs=("struct",)),
    Spelt(_T, r"@Entity\b[^{]*?\bclass (\w+)", key="{snake}", within="java", needs=("@Entity",), unless=("@Table",)),
    Queries(_T, r"\bTables\.([A-Z][A-Z\d_]+)", within="java", needs=("jooq",)),
    Queries(_T, rf"(?:DB::table|->(?:from|join|leftJoin))\(\s*{QUOTE}(\w+)", within="php", needs=("DB::",)),
    Queries(_T, rf"\.Table\(\s*{QUOTE}(\w+)", within="go", needs=(".Table(",)),
    Queries(
        _T,
        rf"(?:\b(?:knex|trx|db)|(?<!schema)\.(?:table|into|selectFrom|insertInto)|\bR\.(?:find\w*|dispense|load|count))\(\s*{QUOTE}(\w+)",
        within=JS,
        needs=("knex", "kysely", "redbean", "db("),
    ),
    Spelt(_T, r"\bprisma\.(\w+)\.", within=JS, needs=("prisma.",)),
    Spelt(
        Seam.STATEMENT,
        r"""(?s)<(?:select|insert|update|delete)\s[^>]*?\bid="(\w+)".*?</(?:select|insert|update|delete)>""",
        inside=r"""(?s)<mapper\s+namespace="(?:[\w.]+[.$])?(?P<owner>\w+)".*""",
        key="{owner}.{key}",
        offers=True,
        files=r"\.xml$",
        needs=("<mapper",),
    ),
    Spelt(
        Seam.STATEMENT,
        r"(?<![@\w.])(\w+)\s*\(",
        inside=r"(?s)\binterface (?P<owner>\w+).*",
        key="{owner}.{key}",
        within="java",
        needs=("interface ",),
    ),
)
