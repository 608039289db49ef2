-- Starts a recovery, and keeps its state in the watched metadata; docs/recovery.md has the protocol.
--
-- Uses:    call, and metadata.lua
-- Defines: MIN_RECOVERY_MS, loadState, saveState, correctClock, closeStoreUntil, startRecovery, checkEpoch
local MIN_RECOVERY_MS = 1250

-- All are numbers, and 0 if absent. docs/redis.md describes them.
local STATE_FIELDS = {
  'recoveryEpoch', 'lossAt', 'earliestEnd', 'earlyEndEpoch', 'heartbeatAt', 'registryEpoch', 'registryVersion',
  'confirmedVersion', 'sessionCount', 'unregisteredUntil', 'longestGrace', 'longestGraceUntil',
}
local TIME_FIELDS = { 'lossAt', 'earliestEnd', 'unregisteredUntil', 'longestGraceUntil' }

local hasStartedRecovery = false

local function loadState()
  local values, state = call('HMGET', metadataKey, unpack(STATE_FIELDS)), {}
  for i, field in ipairs(STATE_FIELDS) do state[field] = tonumber(values[i]) or 0 end
  return state
end

local function saveState(state)
  state.heartbeatAt = nowMs
  local arguments = { 'epoch', formatInteger(epochMicros), 'closedUntil', formatInteger(graceEndMs) }
  for _, field in ipairs(STATE_FIELDS) do
    arguments[#arguments + 1] = field
    arguments[#arguments + 1] = formatInteger(state[field])
  end
  call('HSET', metadataKey, unpack(arguments))
end

-- Moves the stored times back by as much as the clock has gone back, and returns that duration. In
-- another epoch than the registry's, they may have been written after the jump.
local function correctClock(state)
  local jumpMs = state.heartbeatAt - nowMs
  if jumpMs <= 0 or state.registryEpoch ~= epochMicros then return 0 end
  graceEndMs = math.max(0, graceEndMs - jumpMs)
  for _, field in ipairs(TIME_FIELDS) do
    if state[field] > 0 then state[field] = math.max(1, state[field] - jumpMs) end
  end
  return jumpMs
end

-- Grants nothing until `timeMs`. Unlike a recovery, this never ends early.
local function closeStoreUntil(timeMs)
  graceEndMs = math.max(graceEndMs, timeMs)
  call('HSET', metadataKey, 'closedUntil', formatInteger(graceEndMs))
end

-- `lossAtMs` is the latest time at which the lost data was in use, or nil if the first report decides it.
local function startRecovery(lossAtMs)
  if hasStartedRecovery then return end
  hasStartedRecovery = true
  local state = loadState()
  correctClock(state)
  epochMicros = saveCounter(math.max(nowMicros, epochMicros + 1, seenEpochMicros + 1, counter + 1))
  if graceMs > 0 then
    -- A recovery that is still running may be for a later loss than the one at `lossAtMs`.
    local isLossTimeKnown = lossAtMs and graceEndMs <= nowMs
    state.recoveryEpoch, state.lossAt = epochMicros, isLossTimeKnown and lossAtMs or 0
    graceEndMs = math.max(graceEndMs, (isLossTimeKnown and lossAtMs or nowMs) + graceMs)
  end
  saveState(state)
end

-- Handles an epoch or a counter that the client did not expect.
local function checkEpoch()
  -- Whoever began this epoch may not have known of earlier holders: a new node, or an unregistered one.
  if hasLostData or (graceMs > 0 and epochMicros / 1000 + graceMs > nowMs
    and loadState().recoveryEpoch ~= epochMicros) then
    startRecovery()
  end
end
