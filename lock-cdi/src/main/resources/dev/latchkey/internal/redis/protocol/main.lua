-- Runs a batch of lock operations atomically. Redis's Lua has no imports, so ScriptLoader replaces
-- each include line with the file that it names.
--
-- KEYS     the store metadata; each operation's lock and queue; then a lock and its expiry index for
--          each large semaphore in the batch
-- ARGV[1]  eight doubles, which metadata.lua lists
-- ARGV[2]  metadataMode: '' unless KEYS[1] is the metadata that the client watches, otherwise
--            'inspect'   also compare the server with the metadata (inspect.lua)
--            'watch'     check the metadata for data loss
--            'optional'  like 'watch', but a batch of plain releases may skip the check
-- ARGV[3]  the server incarnation that the client last inspected
-- ARGV[4]  the prefix of the wake-up channels
-- ARGV[5]  the client's node name
-- ARGV[6]  the number of expiry indexes in KEYS
-- ARGV[7:] runs of operations: a verb, its argument, a count, and that many attempt names
--
-- The reply is a header of six values, then one reply per operation. The header has the server time
-- in milliseconds; the metadata's epoch, counter, closedUntil and acks; and the inspection's result
-- or 0.

--#include fast_release.lua
--#include metadata.lua
--#include fast_acquire.lua

-- Redis creates a script's functions on every call. Most batches touch only uncontended keys, so
-- the functions for everything else are created on first use.
local function createSlowPath()
  --#include holders.lua
  --#include holder_expiry.lua
  --#include queue.lua
  --#include admission.lua
  --#include acquire.lua
  --#include release.lua

  -- The same again for what a contended lock on one server does not need.
  local rarePath
  local function getRarePath()
    if rarePath then return rarePath end
    --#include recovery.lua
    --#include inspect.lua
    --#include shards.lua
    --#include registry.lua
    --#include reclaim.lua
    --#include quorum.lua
    --#include admin.lua
    rarePath = {
      checkEpoch = checkEpoch, inspectServer = inspectServer, handleHeartbeat = handleHeartbeat, reclaim = reclaim,
      readShardId = readShardId, recordShard = recordShard,
      raiseCounter = raiseCounter, rollBackGrant = rollBackGrant, renewOrTake = renewOrTake,
      readSnapshot = readSnapshot, revoke = revoke, probeHealth = probeHealth,
    }
    return rarePath
  end

  --#include dispatch.lua
  return { dispatch = dispatch, finishRelease = finishRelease, getRarePath = getRarePath }
end

--#include batch.lua
