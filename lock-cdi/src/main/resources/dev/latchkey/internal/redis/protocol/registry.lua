-- The registry of nodes, and their heartbeats; docs/recovery.md has the protocol. It has two sorted
-- sets of instance IDs:
--
--   sessions  scored by expiry time. During a recovery it also has the nodes that are still awaited
--   joins     scored by the registry's version at the join, or 0 for a node that reported as confirmed
--
-- A session is confirmed if its join score is at most the metadata's confirmedVersion.
--
-- Uses:    call, channelPrefix, extendTtl, readInfo, and metadata.lua and recovery.lua
-- Defines: handleHeartbeat

-- The number of confirmed nodes that are asked to confirm a new one at once.
local CONFIRMER_COUNT = 3

local function requestHeartbeats(instanceIds)
  for _, instanceId in ipairs(instanceIds) do redis.pcall('PUBLISH', channelPrefix .. instanceId, 'heartbeat') end
end

local function parseHeartbeat(sessions, joins, instanceId, argument)
  local epoch, viewVersion, authorityMs, confirmedUntilMs, ttlMs, longestGraceMs, knowsUnregistered, isLeaving, view =
    string.match(argument, '^(%d+) (%d+) (%d+) (%d+) (%d+) (%d+) (%d) (%d)(.*)')
  return {
    sessions = sessions, joins = joins, instanceId = instanceId, view = view, authorityMs = tonumber(authorityMs),
    reclaimedEpoch = tonumber(epoch), viewVersion = tonumber(viewVersion), ttlMs = tonumber(ttlMs),
    isConfirmed = nowMs < tonumber(confirmedUntilMs), longestGraceMs = tonumber(longestGraceMs),
    knowsUnregistered = knowsUnregistered == '1', isLeaving = isLeaving == '1',
  }
end

-- Handles the first heartbeat of an epoch, which is the first report if there is a recovery.
local function beginEpoch(state, heartbeat)
  state.registryEpoch, state.earliestEnd = epochMicros, 0
  if state.recoveryEpoch == epochMicros then
    state.lossAt = state.lossAt > 0 and state.lossAt or nowMs
    state.earliestEnd = nowMs + MIN_RECOVERY_MS
    graceEndMs = math.max(graceEndMs, state.lossAt + math.max(heartbeat.longestGraceMs, state.longestGrace))
  end
  if nowMs < graceEndMs then
    call('DEL', heartbeat.sessions, heartbeat.joins)
    state.confirmedVersion, state.registryVersion = 0, incrementCounter()
  end
end

-- Returns whether the session is new.
local function renewSession(state, heartbeat)
  call('ZADD', heartbeat.sessions, formatInteger(nowMs + heartbeat.ttlMs), heartbeat.instanceId)
  if call('ZSCORE', heartbeat.joins, heartbeat.instanceId) then return false end
  state.registryVersion = incrementCounter()
  call('ZADD', heartbeat.joins, formatInteger(state.registryVersion), heartbeat.instanceId)
  return true
end

-- Records a report, and ends the recovery if it was the last one awaited. Returns whether a replaced
-- primary can no longer grant: its nodes have all moved here, or are past their grant window.
local function recordReport(state, heartbeat)
  for instanceId in string.gmatch(heartbeat.view, '%S+') do
    call('ZADD', heartbeat.sessions, 'NX', 0, instanceId)
  end
  renewSession(state, heartbeat)
  if heartbeat.isConfirmed then call('ZADD', heartbeat.joins, 0, heartbeat.instanceId) end
  if heartbeat.isLeaving then call('ZADD', heartbeat.sessions, 0, heartbeat.instanceId) end
  local isOnlyBlocked = state.earliestEnd == 0 -- By closeStoreUntil or an unregistered node.
  if isOnlyBlocked then return true end
  graceEndMs = math.max(graceEndMs, state.lossAt + heartbeat.longestGraceMs)
  local haveAllReported = state.unregisteredUntil == 0 and call('ZCOUNT', heartbeat.joins, 0, 0) > 0
    and call('ZCARD', heartbeat.joins) == call('ZCARD', heartbeat.sessions)
  if haveAllReported and nowMs >= state.earliestEnd then
    graceEndMs, state.earlyEndEpoch = nowMs, epochMicros
  end
  local grantWindowMs = math.max(heartbeat.longestGraceMs, state.longestGrace) / 4
  if haveAllReported then grantWindowMs = math.min(grantWindowMs, MIN_RECOVERY_MS / 2) end
  return nowMs > state.earliestEnd - MIN_RECOVERY_MS + grantWindowMs
end

local function removeSessions(state, heartbeat, instanceIds)
  for _, instanceId in ipairs(instanceIds) do
    call('ZREM', heartbeat.sessions, instanceId)
    call('ZREM', heartbeat.joins, instanceId)
    call('HDEL', metadataKey, 'nonce:' .. instanceId)
  end
  if #instanceIds > 0 then state.registryVersion = incrementCounter() end
end

-- A jump of the clock expires all sessions, and without INFO a restart can hide them. Their nodes
-- would then start a recovery at their next heartbeat.
local function mayHaveLostSessions(state, heartbeat)
  return call('EXISTS', heartbeat.sessions) == 0
    and (state.sessionCount > 0 or (trustsEmptyStore == 0 and not readInfo('server')('run_id')))
end

-- Renews the session outside a recovery, and returns whether it is confirmed.
local function confirmSessions(state, heartbeat)
  local isNew = renewSession(state, heartbeat)
  local joinVersion = tonumber(call('ZSCORE', heartbeat.joins, heartbeat.instanceId))
  local previousVersion = formatInteger(state.confirmedVersion)
  local confirmers = call('ZREVRANGEBYSCORE', heartbeat.joins, previousVersion, 0, 'LIMIT', 0, CONFIRMER_COUNT)
  if #confirmers == 0 then
    state.confirmedVersion = state.registryVersion
  elseif isNew then
    requestHeartbeats(confirmers)
  elseif heartbeat.isConfirmed and joinVersion <= state.confirmedVersion
    and heartbeat.viewVersion > state.confirmedVersion then
    state.confirmedVersion = heartbeat.viewVersion
    requestHeartbeats(
      call('ZRANGEBYSCORE', heartbeat.joins, '(' .. previousVersion, formatInteger(state.confirmedVersion)))
  end
  return joinVersion <= state.confirmedVersion
end

-- An idle node writes nothing, but it is subscribed. Only the IDs of registered nodes start with R.
local function hasUnregisteredSubscriber()
  local channels = redis.pcall('PUBSUB', 'CHANNELS', string.gsub(channelPrefix, '[*?%[%]\\]', '\\%0') .. '[^R]*')
  return #channels > 0
end

-- Updates what a view says about the nodes as a whole.
local function updateViewSummary(state, heartbeat)
  if graceMs >= state.longestGrace or nowMs > state.longestGraceUntil then
    state.longestGrace, state.longestGraceUntil = graceMs, nowMs + graceMs
  end
  if heartbeat.knowsUnregistered then
    state.unregisteredUntil = math.max(state.unregisteredUntil, nowMs + graceMs)
  elseif state.unregisteredUntil > 0 and nowMs > math.max(state.unregisteredUntil, graceEndMs) then
    state.unregisteredUntil = hasUnregisteredSubscriber() and nowMs + graceMs or 0
  end
end

-- `argument` is '<reclaimed epoch> <view version> <time of the authority check> <confirmed until>
-- <session TTL> <longest grace> <knows unregistered nodes> <is leaving>[ <instance ID in the view>]...'.
--
-- Replies 0 if the node has not reclaimed in this epoch, and otherwise { is recovering, is confirmed,
-- is the only primary, ended early, has unregistered nodes, longest grace, view version [, view, if it
-- has changed] }.
local function handleHeartbeat(sessions, joins, instanceId, argument)
  local heartbeat, state = parseHeartbeat(sessions, joins, instanceId, argument), loadState()
  if heartbeat.reclaimedEpoch ~= epochMicros then return 0 end
  local jumpMs = correctClock(state)
  for _, otherId in ipairs(jumpMs > 0 and call('ZRANGE', sessions, 0, -1) or {}) do
    call('ZINCRBY', sessions, formatInteger(-jumpMs), otherId)
  end
  if state.registryEpoch ~= epochMicros then beginEpoch(state, heartbeat) end
  updateViewSummary(state, heartbeat)
  if nowMs >= graceEndMs then
    state.earliestEnd = 0
    -- A session that expired after the authority check may have moved to a new primary.
    local expiredBy = formatInteger(math.min(nowMs, heartbeat.authorityMs))
    removeSessions(state, heartbeat, call('ZRANGEBYSCORE', sessions, '-inf', expiredBy))
    if mayHaveLostSessions(state, heartbeat) then graceEndMs = nowMs + math.min(MIN_RECOVERY_MS, graceMs) end
  end

  local isRecovering, isConfirmed, isOnlyPrimary = nowMs < graceEndMs, heartbeat.isConfirmed, true
  if isRecovering then
    isOnlyPrimary = recordReport(state, heartbeat)
  elseif heartbeat.isLeaving then
    removeSessions(state, heartbeat, { instanceId })
    requestHeartbeats(call('ZRANGE', sessions, 0, -1))
  else
    isConfirmed = confirmSessions(state, heartbeat)
  end
  extendTtl(sessions, 2 * heartbeat.ttlMs)
  extendTtl(joins, 2 * heartbeat.ttlMs)
  state.sessionCount = call('ZCOUNT', sessions, '(0', '+inf')
  saveState(state)

  local hasNewView = not isRecovering and heartbeat.viewVersion ~= state.registryVersion
  return {
    isRecovering and 1 or 0, isConfirmed and 1 or 0, isOnlyPrimary and 1 or 0,
    state.earlyEndEpoch == epochMicros and 1 or 0, state.unregisteredUntil > 0 and 1 or 0,
    state.longestGrace, state.registryVersion, hasNewView and call('ZRANGE', sessions, 0, -1) or nil,
  }
end
