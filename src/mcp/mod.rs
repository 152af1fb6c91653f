//! The MCP server: read-only tools with which an agent can list, read and check skills.

mod bad_call;
mod catalog;
mod checking;
mod doctor;
mod ranking;
mod reading;
mod tools;
mod transport;

use std::io::{Read, Write};

use anyhow::Result;
use bad_call::BadCall;
pub use catalog::ServedPaths;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, CustomRequest, CustomResult, ErrorCode,
    Implementation, ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use crate::parallel;
use crate::text::safe::{SafeText, safe};
use crate::text::words;

/// Serves one client until it closes `input`.
pub fn serve(
    served: ServedPaths,
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
) -> Result<()> {
    tokio::runtime::Builder::new_current_thread().enable_time().build()?.block_on(async {
        match Server(served).serve(transport::Lines::new(input, output)).await {
            Ok(session) => {
                session.waiting().await?;
                Ok(())
            }
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error.into()),
        }
    })
}

struct Server(ServedPaths);

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("skillcheck", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::list()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let reply = parallel::guard(|| tools::call(&self.0, &call.name, call.arguments.unwrap_or_default()));
        let content = |text: &SafeText| vec![ContentBlock::text(text.as_str())];
        match reply.map_err(|bug| protocol_error(ErrorCode::INTERNAL_ERROR, &SafeText::line(&bug)))? {
            Ok(text) => Ok(CallToolResult::success(content(&text)).into()),
            Err(error) => {
                let cause = SafeText::line(&format!("{error:#}"));
                if error.is::<BadCall>() {
                    Err(protocol_error(ErrorCode::INVALID_PARAMS, &cause))
                } else {
                    Ok(CallToolResult::error(content(&cause)).into())
                }
            }
        }
    }

    /// rmcp also calls this for a known request whose parameters it cannot parse.
    async fn on_custom_request(
        &self,
        request: CustomRequest,
        _: RequestContext<RoleServer>,
    ) -> Result<CustomResult, ErrorData> {
        Err(match request.method.as_str() {
            "tools/call" => protocol_error(
                ErrorCode::INVALID_PARAMS,
                &safe!("a call needs a tool's `name` and an object of `arguments`"),
            ),
            other => protocol_error(ErrorCode::METHOD_NOT_FOUND, &safe!("unknown method {}", words::quote(other))),
        })
    }
}

fn protocol_error(code: ErrorCode, message: &SafeText) -> ErrorData {
    ErrorData::new(code, message.to_string(), None)
}
