# yaml-language-server: $schema=../schemas/task.schema.json
# Start the wiki first:  npx tiddlywiki wiki --init server && npx tiddlywiki wiki --listen
id: save-a-tiddler
prompt: In the wiki, save a new note titled "Ferry times" with the text "The first boat leaves at 07:40".
start_url: http://127.0.0.1:8080/
timeout: 5m
checks:
  - request:
      method: PUT
      url: "*/recipes/default/tiddlers/Ferry times"
      status: 204
      body: { text: The first boat leaves at 07:40 }
  - page_text: The first boat leaves at 07:40
  - never: DELETE */tiddlers/Ferry times
