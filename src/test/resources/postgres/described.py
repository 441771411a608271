"""asyncpg, which has each statement described first, and then sends and reads only binary."""

import asyncio
import datetime as dt

import asyncpg


async def main():
    connection = await asyncpg.connect()
    select = "SELECT id FROM obs WHERE time < $1 AND platform <> ALL($2) ORDER BY id LIMIT $3"
    rows = await connection.fetch(select, dt.date(2020, 2, 1), ["none"], 2)
    async with connection.transaction():
        cursor = await connection.cursor("SELECT tags FROM nested WHERE pos.lon < $1", 2.0)
        tags = await cursor.fetchrow()
    await connection.reset()
    await connection.close()
    print([row["id"] for row in rows], tags["tags"])


asyncio.run(main())
