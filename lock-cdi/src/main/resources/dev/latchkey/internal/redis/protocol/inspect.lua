-- Compares the server with the watched metadata, to detect a restart or a failover. A client asks
-- for this on every new connection, and several times a second while it has work. Metadata fields:
--
--   reign  the incarnation: the server's run ID, a space, and its replication ID before a promotion
--   node   the server's cluster node ID
--   acks   1 once the server has had a replica online
--
-- Uses:    call, and metadata.lua and recovery.lua
-- Defines: readInfo, countOnlineReplicas, inspectServer
local INCARNATION_FIELD = 'reign'

-- The client may have inspected this server through the metadata of another slot.
local seenIncarnation = ARGV[3]

-- Returns a function that gets one field of an INFO section, and the section's text.
local function readInfo(section)
  local text = redis.pcall('INFO', section)
  text = type(text) == 'string' and text or ''
  return function(field) return string.match(text, '\n' .. field .. ':([^\r\n]*)') end, text
end

-- A backup tool is listed as a replica too, but with port 0.
local function countOnlineReplicas(replicationText)
  return select(2, string.gsub(replicationText, 'port=[1-9]%d*,state=online', ''))
end

-- Redis eventually clears the previous replication ID, so `current` may be a prefix of `earlier`.
local function isSameIncarnation(earlier, current)
  return earlier and string.sub(earlier, 1, #current) == current
end

-- A new store cannot be told from one that has just lost its data. `startedAtMs` is nil if the data
-- may have been lost after the server's start.
local function blockNewStore(startedAtMs)
  if hasLostData or trustsEmptyStore == 1 or graceMs == 0 then return end
  if startedAtMs then
    closeStoreUntil(math.max(startedAtMs + graceMs, nowMs + math.min(MIN_RECOVERY_MS, graceMs)))
  else
    startRecovery()
  end
end

-- Handles metadata that another server wrote, or this one before a restart or a promotion.
local function recordNewIncarnation(incarnation, wasPromoted, uptimeSeconds)
  local previous = call('HMGET', metadataKey, INCARNATION_FIELD, 'node')
  local previousIncarnation, previousNodeId = previous[1], previous[2]
  local clusterNodes = redis.pcall('CLUSTER', 'NODES')
  clusterNodes = type(clusterNodes) == 'string' and clusterNodes or ''
  local nodeId = string.match(clusterNodes, '(%x+) %S+ myself') or ''
  -- A replaced primary has no slots left. One that still has some has migrated this slot.
  local wasMigrated = previousNodeId and previousNodeId ~= '' and
    string.find(clusterNodes, previousNodeId .. ' %S+ master [^\n]* connected %d')
  local hadPredecessor = seenIncarnation ~= '' or (previousIncarnation and not wasMigrated)
  -- After a plain restart the possible loss dates from the start; the time of a promotion is unknown.
  local startedAtMs = not wasPromoted and nowMs - math.max(0, uptimeSeconds - 1) * 1000 or nil
  if not isSameIncarnation(seenIncarnation, incarnation) then
    if hadPredecessor then
      startRecovery(startedAtMs)
    elseif not previousIncarnation then
      blockNewStore(startedAtMs)
    end
  end
  -- A primary that restarted from a snapshot also looks promoted, but has replicated no bytes.
  if nodeId ~= previousNodeId or (wasPromoted and readInfo('stats')('total_net_repl_input_bytes') ~= '0') then
    requiredAcks = 0
  end
  call('HSET', metadataKey, INCARNATION_FIELD, incarnation, 'node', nodeId, 'acks', requiredAcks or 0)
  return incarnation
end

-- Returns the incarnation, the eviction policy if that could evict a lock, and 1 if the server has
-- replicated or may have; the first two are '' if INFO is denied. Optional writes use pcall, because
-- a server that is out of memory must still release.
local function inspectServer()
  local getServerField = readInfo('server')
  if not getServerField('run_id') then
    if isEmptyStore then blockNewStore() end
    redis.pcall('HSETNX', metadataKey, 'acks', 0)
    return { '', '', 1 }
  end
  local getReplicationField, replicationText = readInfo('replication')
  if getReplicationField('role') == 'slave' then error(redis.error_reply('READONLY It is a replica.')) end
  local previousReplicationId = string.match(getReplicationField('master_replid2') or '', '^0*[^0].*')
  local incarnation = getServerField('run_id') .. ' ' .. (previousReplicationId or '')
  local recorded = call('HGET', metadataKey, INCARNATION_FIELD)
  if not isSameIncarnation(recorded, incarnation) then
    local uptimeSeconds = tonumber(getServerField('uptime_in_seconds')) or 0
    recorded = recordNewIncarnation(incarnation, previousReplicationId, uptimeSeconds)
  end
  if requiredAcks ~= 1 and countOnlineReplicas(replicationText) > 0 then
    requiredAcks = 1
    redis.pcall('HSET', metadataKey, 'acks', 1)
  end
  local getMemoryField = readInfo('memory')
  local policy = getMemoryField('maxmemory_policy') or 'noeviction'
  local canEvict = policy ~= 'noeviction' and getMemoryField('maxmemory') ~= '0'
  return { recorded, canEvict and policy or '', getReplicationField('repl_backlog_active') == '0' and 0 or 1 }
end
